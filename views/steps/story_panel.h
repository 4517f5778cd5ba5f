#pragma once

#include "engine/live/steps/step_scene.h"

#include <QAbstractScrollArea>

namespace lw {

/// What a step did, in type as large as there is room for. It scrolls if the smallest is too large.
class StoryPanel : public QAbstractScrollArea {
public:
    StoryPanel();
    ~StoryPanel() override;

    /// `call` is as it is written, with its stage. It is empty for the first step.
    void set_story(const QString& call, StepStory story);
    /// All that it shows, a line to each part.
    QString text() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    class Page;

    void set_in_type();

    QString call_;
    StepStory story_;
    std::unique_ptr<Page> page_;
};

} // namespace lw
