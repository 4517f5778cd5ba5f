#include "views/welcome/welcome_view.h"

#include "views/common/panes/pane_tabs.h"
#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/text/writing.h"

#include <QApplication>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace lw {
namespace {

constexpr int invitation_width = 380;
constexpr int examples_width = 440;

/// An emblem: a picture in the middle of being computed, tile by tile.
class TileEmblem : public QWidget {
public:
    TileEmblem() { setFixedSize(columns * pitch + 3 * seam, rows * pitch + seam); }

protected:
    void paintEvent(QPaintEvent*) override {
        constexpr int now = 5 * tile * tile + 9;
        QPainter painter(this);
        for (int y = 0; y < rows; y++) {
            for (int x = 0; x < columns; x++) {
                const int which = y / tile * (columns / tile) + x / tile;
                const int turn = (which * tile + y % tile) * tile + x % tile;
                const QRect cell(x * pitch + x / tile * seam, y * pitch + y / tile * seam, pitch - 2, pitch - 2);
                if (turn > now) {
                    paint_box(painter, cell, Qt::transparent, theme().line, 2);
                    continue;
                }
                const bool is_in_this_tile = which == now / (tile * tile);
                const QColor done = is_in_this_tile ? theme().tint(theme().stages[2], 0.75)
                                                    : theme().tint(theme().stages[1], 0.14 + 0.6 * turn / now);
                paint_box(painter, cell, turn == now ? theme().text : done, Qt::transparent, 2);
            }
        }
    }

private:
    static constexpr int columns = 16;
    static constexpr int rows = 8;
    static constexpr int tile = 4;
    static constexpr int pitch = 19;
    static constexpr int seam = 4;
};

class ExampleButton : public QAbstractButton {
public:
    explicit ExampleButton(const WelcomeOffers::Example& example) : summary_(example.summary) {
        setText(example.name);
        setAccessibleDescription(summary_);
        setAttribute(Qt::WA_Hover);
        setCursor(Qt::PointingHandCursor);
        const QRect room(0, 0, examples_width - 4 * metrics::padding, 0);
        setFixedHeight(32 + QFontMetrics(ui_font()).boundingRect(room, Qt::TextWordWrap, summary_).height());
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        if (hasFocus() || underMouse()) {
            paint_box(painter, rect(), theme().selection, hasFocus() ? theme().accent : QColor(Qt::transparent));
        }
        const QRect room = rect().adjusted(metrics::padding, 6, -metrics::padding, 0);
        paint_words(painter, QRect(room.topLeft(), QSize(room.width(), 18)), Qt::AlignLeft, text(),
                    code_font(12, QFont::DemiBold), theme().text);
        painter.setFont(ui_font());
        painter.setPen(theme().faint);
        painter.drawText(room.adjusted(0, 19, 0, 0), Qt::TextWordWrap, summary_);
    }

private:
    QString summary_;
};

QLabel* welcome_label(const QString& text, const QFont& font, const char* role = "") {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setFont(font);
    label->setProperty("role", role);
    label->setWordWrap(true);
    return label;
}

QPushButton* welcome_button(const QString& words) {
    auto* button = new QPushButton(QString(words).replace('&', "&&"));
    button->setAccessibleName(words);
    button->setStyleSheet("QPushButton { min-height: 32px; font-size: 13px; }");
    return button;
}

} // namespace

WelcomeView::WelcomeView(QWidget& parent, const WelcomeOffers& offers)
    : QWidget(&parent), card_(new QWidget), had_keyboard_(parent.focusWidget()) {
    setAccessibleName("Welcome");
    auto* halves = new QHBoxLayout(card_);
    halves->setContentsMargins({});
    halves->setSpacing(0);
    halves->addWidget(make_invitation(offers));
    examples_ = make_examples(offers);
    halves->addWidget(examples_);
    auto* layout = new QGridLayout(this);
    layout->addWidget(card_, 0, 0, Qt::AlignCenter);

    parent.installEventFilter(this);
    setGeometry(parent.rect());
    show();
    choices_.front()->setFocus();
    // The window's keys still work, and one that sends the keyboard to a pane is a choice too.
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* now) {
        if (now && now->window() == window() && !isAncestorOf(now)) {
            had_keyboard_ = now;
            dismiss();
        }
    });
}

void WelcomeView::add_choice(QAbstractButton* button, const std::function<void()>& act) {
    choices_ << button;
    connect(button, &QAbstractButton::clicked, this, [this, act] {
        dismiss();
        act();
    });
}

QWidget* WelcomeView::make_invitation(const WelcomeOffers& offers) {
    QPushButton* lesson = welcome_button(offers.lesson_button);
    lesson->setProperty("role", "primary");
    add_choice(lesson, [this] { emit lesson_wanted(); });
    QPushButton* file = welcome_button("Open a file…");
    add_choice(file, [this] { emit file_wanted(); });

    auto* half = new QWidget;
    half->setFixedWidth(invitation_width);
    auto* layout = new QVBoxLayout(half);
    layout->setContentsMargins(32, 32, 32, 32);
    layout->setSpacing(metrics::gap);
    layout->addWidget(new TileEmblem);
    layout->addSpacing(16);
    layout->addWidget(welcome_label("Welcome to Loopwright", ui_font(22, QFont::DemiBold)));
    layout->addWidget(welcome_label("Change the schedule of a Halide pipeline, and watch its loops, its memory and "
                                    "its time follow as you type.",
                                    ui_font(14), "muted"));
    layout->addSpacing(16);
    layout->addStretch(1);
    layout->addWidget(lesson);
    QLabel* note = welcome_label(offers.lesson_note, ui_font(), "faint");
    note->setAlignment(Qt::AlignHCenter);
    layout->addWidget(note);
    layout->addSpacing(4);
    layout->addWidget(file);
    return half;
}

QWidget* WelcomeView::make_examples(const WelcomeOffers& offers) {
    auto* half = new QWidget;
    half->setFixedWidth(examples_width);
    auto* layout = new QVBoxLayout(half);
    layout->setContentsMargins(metrics::padding, 16, metrics::padding, 16);
    layout->setSpacing(2);
    QToolButton* close = make_icon_button("x-lg", "Close (Esc)");
    auto* heading = new QHBoxLayout;
    heading->setContentsMargins(metrics::padding, 0, 0, 4);
    heading->addWidget(welcome_label("Or open an example", ui_font(), "heading"), 1);
    heading->addWidget(close);
    layout->addLayout(heading);
    for (const WelcomeOffers::Example& example : offers.examples) {
        auto* button = new ExampleButton(example);
        add_choice(button, [this, name = example.name] { emit example_wanted(name); });
        layout->addWidget(button);
    }
    layout->addStretch(1);
    connect(close, &QToolButton::clicked, this, &WelcomeView::dismiss);
    return half;
}

void WelcomeView::dismiss() {
    if (isHidden()) {
        return;
    }
    disconnect(qApp, nullptr, this, nullptr);
    if (had_keyboard_) {
        had_keyboard_->setFocus();
    }
    hide();
    deleteLater();
}

bool WelcomeView::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        setGeometry(parentWidget()->rect());
    }
    return false;
}

bool WelcomeView::focusNextPrevChild(bool forward) {
    const qsizetype at = choices_.indexOf(qobject_cast<QAbstractButton*>(focusWidget()));
    choices_[(at + (forward ? 1 : choices_.size() - 1)) % choices_.size()]->setFocus(Qt::TabFocusReason);
    return true;
}

void WelcomeView::keyPressEvent(QKeyEvent* event) {
    auto* chosen = qobject_cast<QAbstractButton*>(focusWidget());
    if (event->key() == Qt::Key_Escape) {
        dismiss();
    } else if (chosen && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        chosen->click();
    }
}

void WelcomeView::mousePressEvent(QMouseEvent* event) {
    if (!card_->geometry().contains(event->pos())) {
        dismiss();
    }
}

void WelcomeView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    QColor veil = theme().window;
    veil.setAlphaF(0.8F);
    painter.fillRect(rect(), veil);
    const QRect card = card_->geometry();
    paint_box(painter, card, theme().pane, theme().tint(theme().edge, 0.6), 5);
    painter.fillRect(card.left() + examples_->x(), card.top() + 1, 1, card.height() - 2, theme().line);
}

} // namespace lw
