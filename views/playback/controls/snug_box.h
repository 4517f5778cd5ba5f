#pragma once

#include <QComboBox>

namespace lw {

/// A combo box that is as wide as its present choice, which may read otherwise in the box than in the list. A click or
/// a passing wheel leaves the keyboard where it is.
class SnugBox : public QComboBox {
public:
    /// `name` is its accessible name, and `help` its tooltip.
    SnugBox(const QString& name, const QString& help);

    void add_choice(const QString& text, const QVariant& value, const QString& caption = {});
    void show_choice(const QVariant& value);
    /// What the closed box shows.
    QString caption() const;

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;
    void showPopup() override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
};

} // namespace lw
