#pragma once

#include <QPointer>
#include <QWidget>

#include <functional>

class QAbstractButton;

namespace lw {

/// What the welcome offers. All is plain text.
struct WelcomeOffers {
    struct Example {
        QString name;
        QString summary;
    };

    /// The main button's words, and the line under it.
    QString lesson_button;
    QString lesson_note;
    std::vector<Example> examples;
};

/// A card over the whole of its parent. Any choice, Esc or a click beside the card ends it, and it deletes itself.
class WelcomeView : public QWidget {
    Q_OBJECT

public:
    WelcomeView(QWidget& parent, const WelcomeOffers& offers);

    void dismiss();

signals:
    // Each follows its dismissal.
    void lesson_wanted();
    void example_wanted(const QString& name);
    void file_wanted();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    bool focusNextPrevChild(bool forward) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QWidget* make_invitation(const WelcomeOffers& offers);
    QWidget* make_examples(const WelcomeOffers& offers);
    void add_choice(QAbstractButton* button, const std::function<void()>& act);

    QWidget* card_;
    QWidget* examples_ = nullptr;
    /// In the order of the keyboard.
    QList<QAbstractButton*> choices_;
    QPointer<QWidget> had_keyboard_;
};

} // namespace lw
