#pragma once

#include <QTimer>
#include <QWidget>

#include <memory>

namespace lw {

struct Request;

/// Floats over the window and says what a gesture would do, has done, or why it cannot. It takes no input.
class GestureNote : public QWidget {
public:
    enum class Mood : uint8_t { Plain, Legal, Refused };

    struct Words {
        Mood mood = Mood::Plain;
        QString title;
        QString detail;
        /// What a refused move would have made of the source, if the Steps pane can show a dependence in it.
        std::shared_ptr<const Request> refused;
    };

    explicit GestureNote(QWidget& parent);

    /// Beside a point of a widget, until it is hidden.
    void follow(const QWidget& widget, QPoint pointer, Words words);
    /// At the foot of a widget, for a few seconds.
    void flash(const QWidget& widget, Words words);
    const Words& words() const { return words_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void set_words(Words words);
    void show_at(QPoint corner);

    Words words_;
    QRect title_box_;
    QRect detail_box_;
    QTimer fades_;
};

} // namespace lw
