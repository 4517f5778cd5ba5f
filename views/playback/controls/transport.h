#pragma once

#include <QWidget>

#include <memory>

namespace lw {

class Playhead;
class Selection;

/// The bar under the picture: play and step, by what and how fast, and the timeline.
class Transport : public QWidget {
public:
    Transport(Playhead& playhead, Selection& selection);
    ~Transport() override;

protected:
    void changeEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    class Parts;

    std::unique_ptr<Parts> parts_;
};

} // namespace lw
