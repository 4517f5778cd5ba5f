#pragma once

#include <QPointer>
#include <QWidget>

#include <optional>

class QSplitter;

namespace lw {

/// The factor at which a screen of this size shows about what 1280 × 720 would, but at least one step larger than
/// usual, as far as a window of the `least` size still fits.
double presenting_factor(QSize screen, QSize least);

/// Fills the screen with a window, and enlarges all that Qt draws there.
class Presenter : public QObject {
    Q_OBJECT

public:
    /// An Esc that closes something in `content` does not end the presentation too.
    Presenter(QWidget& window, QWidget& content);

    bool is_presenting() const { return before_.has_value(); }
    double factor() const { return is_presenting() ? factor_ : 1; }
    bool can_adjust(int steps) const;

    // None of these may be called while an event of a native window is being delivered.
    void enter();
    void leave();
    /// The next presentation on a screen of this size starts with the same factor.
    void adjust(int steps);

signals:
    void changed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Before {
        QPointer<QScreen> screen;
        double scale = 1;
        QByteArray geometry;
        QList<std::pair<QPointer<QSplitter>, QList<int>>> dividers;
    };

    void rescale(double factor, const std::function<void()>& show);
    void restore_dividers(const Before& before);
    void take_escape();

    QWidget& window_;
    QWidget& content_;
    std::optional<Before> before_;
    /// At the usual scale.
    QSize screen_size_;
    double factor_ = 1;
    bool escape_is_free_ = false;
};

} // namespace lw
