#pragma once

#include "engine/live/results.h"

#include <QWidget>

namespace lw {

/// The Image pane: any input, output or stage, or two of them on either side of a divider.
class ImageView : public QWidget {
    Q_OBJECT

public:
    explicit ImageView(QWidget* parent = nullptr);
    ~ImageView() override;

    /// Returns at once, and costs nothing if the arrays are those already shown. The user's choices and zoom stay.
    void set_result(const MeasuredResult& result);
    /// Forgets the arrays and the user's choices, for another document.
    void clear();
    /// Buttons for the pane's tab strip.
    QWidget* tools();

    /// The Funcs that are no outputs. Their values come only on request.
    void set_stages(std::vector<std::string> names);
    /// Any input, output or stage.
    void show_buffer(const std::string& name);
    /// The stages that are chosen, for which `set_stage_image` should follow each revision.
    std::vector<std::string> wanted_stages() const;
    void set_stage_image(const std::string& stage, const StageImageResult& result);
    /// While the pipeline has an error, no values come, and an awaited stage says so.
    void set_stages_blocked(bool blocked);
    /// The names of the pictures in sight, from left to right, or else the message that stands in their place.
    QStringList captions() const;

signals:
    void wanted_stages_changed();

protected:
    void showEvent(QShowEvent* event) override;

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace lw
