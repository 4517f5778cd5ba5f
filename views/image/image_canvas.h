#pragma once

#include "views/canvas/canvas.h"
#include "views/image/picture_layer.h"

namespace lw::image {

/// One picture, or two on either side of a divider, that the user can zoom, pan and point at.
class ImageCanvas : public Canvas {
    Q_OBJECT

public:
    /// An element of one of the pictures.
    struct Probe {
        size_t side = 0;
        int64_t column = 0;
        int64_t row = 0;

        bool operator==(const Probe&) const = default;
    };

    explicit ImageCanvas(QWidget* parent = nullptr);

    void set_pictures(Pictures pictures);
    const Pictures& pictures() const { return pictures_; }
    /// Shown while there are no pictures.
    void set_message(const QString& message);
    const QString& message() const { return message_; }
    /// What is under the pointer, or under the cross hairs while the keyboard is in use.
    std::optional<Probe> probe() const;
    const Viewport& viewport() const { return viewport_; }

    void fit();
    /// Device pixels to an element.
    double magnification() const { return viewport_.zoom() * devicePixelRatio(); }
    void set_magnification(double magnification);
    /// To the next power of two.
    void zoom_step(bool in);
    /// Zooms in far enough to read it, and puts the cross hairs on it.
    void go_to(const Probe& element);
    /// By a share of the width.
    void move_divider(double by);

signals:
    /// The zoom, or what is probed.
    void view_changed();
    void side_clicked(size_t side);

protected:
    void draw(Drawing& drawing) override;
    QColor background() const override;

    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    enum class Drag : uint8_t { None, Picture, Divider };

    bool shows_graph() const { return !pictures_.empty() && pictures_.front()->plane.is_graph(); }
    double divider_x() const { return std::round(divider_ * (width() - 1)); }
    bool is_on_divider(QPointF point) const;
    size_t side_at(QPointF point) const;
    void lay_out();
    void changed();
    void point_at(std::optional<QPointF> point, bool by_keyboard);
    void draw_message(Drawing& drawing) const;
    void draw_probe(Drawing& drawing) const;
    void draw_divider(Drawing& drawing) const;

    Pictures pictures_;
    std::array<PictureLayer, 2> layers_;
    QString message_;
    Viewport viewport_;
    /// A share of the width.
    double divider_ = 0.5;
    std::optional<QPointF> pointer_;
    bool by_keyboard_ = false;
    Drag drag_ = Drag::None;
};

} // namespace lw::image
