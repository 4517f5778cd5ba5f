#pragma once

#include <QAbstractButton>

namespace lw::image {

/// A small button that floats on the picture. Without a swatch it has a chevron, for the choice that it opens.
class Chip : public QAbstractButton {
public:
    Chip(const QString& purpose, QWidget* parent);

    /// Hides it if there is no text.
    void set_label(const QString& text, const QColor& swatch = {});
    void set_highlighted(bool highlighted);
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString label_;
    QColor swatch_;
    bool highlighted_ = false;
};

} // namespace lw::image
