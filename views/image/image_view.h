#pragma once

#include "engine/live/results.h"

#include <QWidget>

namespace lw {

/// The Image pane: any input or output, or two of them on either side of a divider.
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

protected:
    void showEvent(QShowEvent* event) override;

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace lw
