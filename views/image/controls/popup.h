#pragma once

#include <QWidget>

namespace lw::image {

/// A small panel of controls that closes, and is deleted, at Escape or a click elsewhere.
class Popup : public QWidget {
public:
    explicit Popup(QWidget* parent);

    /// Below the button if the screen has room, where it leaves the picture in sight; otherwise above.
    void open_at(const QWidget& button, Qt::AlignmentFlag side);

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace lw::image
