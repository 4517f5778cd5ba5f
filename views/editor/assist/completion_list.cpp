#include "views/editor/assist/completion_list.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/editor/assist/help_card.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>

namespace lw {
namespace {

constexpr int list_row = 22;
constexpr int list_margin = 4;
constexpr int list_width = 380;
constexpr int loops_width = 290;
/// From the list's edge to its names, which stand under the word that is being typed.
constexpr int name_indent = 32;
/// Enough for the help of any item, so that the list stays on its side as the current one changes.
constexpr int room_for_help = 70;

struct KindLook {
    const char* icon_name;
    QColor Theme::* color;
};

KindLook look_of(assist::Completion::Kind kind) {
    constexpr std::array<KindLook, 8> looks{{
        {"arrow-repeat", &Theme::keyword},
        {"layers", &Theme::good},
        {"arrows-move", &Theme::keyword},
        {"box", &Theme::muted},
        {"list-nested", &Theme::call},
        {"braces", &Theme::call},
        {"type", &Theme::keyword},
        {"hash", &Theme::number},
    }};
    return looks.at(static_cast<size_t>(kind));
}

} // namespace

CompletionList::CompletionList(QWidget* parent, std::function<void()> clicked)
    : QWidget(parent), clicked_(std::move(clicked)) {
    setAccessibleName("Completions");
    setCursor(Qt::ArrowCursor);
    hide();
}

void CompletionList::show_by(const QRect& word, std::vector<assist::Completion> items, const QString& typed) {
    items_ = std::move(items);
    typed_ = typed;
    word_ = word;
    const int below = parentWidget()->height() - word.bottom();
    is_above_ = below < rows_shown() * list_row + room_for_help && word.top() > below;
    first_shown_ = 0;
    set_current(0);
    show();
    raise();
}

void CompletionList::step(int rows) {
    set_current(std::abs(rows) == 1 ? (current_ + rows + count()) % count()
                                    : std::clamp(current_ + rows, 0, count() - 1));
}

void CompletionList::set_current(int index) {
    current_ = index;
    first_shown_ = std::clamp(first_shown_, index - page + 1, index);
    setAccessibleDescription(QString::fromStdString(current().name));

    const int right = parentWidget()->width() - metrics::padding;
    const bool has_only_loops = std::ranges::all_of(items_, [](const assist::Completion& item) {
        return item.kind == assist::Completion::Kind::Loop || item.kind == assist::Completion::Kind::Var;
    });
    const int width = std::min(has_only_loops ? loops_width : list_width, right - list_margin);
    HelpText help;
    if (current().kind == assist::Completion::Kind::Func) {
        help.add_usages(current().usages, 1);
    } else if (!current().usages.empty()) {
        help.add_sentence(current().usages[0].help);
    }
    help.fill(help_, width - 2 * metrics::padding);
    help_height_ = help.is_empty() ? 0 : qRound(help_.size().height()) + 14;
    const int height = rows_shown() * list_row + 2 * list_margin + help_height_;
    setGeometry(std::max(list_margin, std::min(word_.left() - name_indent, right - width)),
                is_above_ ? word_.top() - 2 - height : word_.bottom() + 3, width, height);
    update();
}

/// The help is on the side away from the word, so that the rows stay still as it changes.
QRect CompletionList::row_box(int index) const {
    const int top = list_margin + (is_above_ ? help_height_ : 0) + (index - first_shown_) * list_row;
    return {1, top, width() - 2, list_row};
}

void CompletionList::paint_row(QPainter& painter, int index) const {
    const assist::Completion& item = items_[index];
    const QRect row = row_box(index);
    QRect words = row.adjusted(name_indent - 1, 0, -metrics::padding, 0);
    if (index == current_) {
        paint_selected_row(painter, row);
        const int key = QFontMetrics(ui_font(11)).horizontalAdvance("Tab") + 12;
        paint_chip(painter, QPointF(words.right() - key + 2, QRectF(row).center().y()), "Tab");
        words.setRight(words.right() - key - 4);
    }
    const KindLook look = look_of(item.kind);
    paint_icon(painter, QRect(11, row.top() + 5, 12, 12), look.icon_name, theme().*look.color);

    const auto write = [&](const QString& text, const QFont& font, const QColor& color) {
        const QFontMetrics measure(font);
        painter.setFont(font);
        painter.setPen(color);
        painter.drawText(QPoint(words.left(), row.top() + 15), measure.elidedText(text, Qt::ElideRight, words.width()));
        words.setLeft(words.left() + measure.horizontalAdvance(text));
    };
    const QString name = QString::fromStdString(item.name);
    const qsizetype match = name.indexOf(typed_, 0, Qt::CaseInsensitive);
    const qsizetype begin = std::max<qsizetype>(match, 0);
    const qsizetype length = match < 0 ? 0 : typed_.size();
    write(name.first(begin), code_font(), theme().text);
    write(name.sliced(begin, length), code_font(12, QFont::Bold), theme().accent);
    write(name.sliced(begin + length), code_font(), theme().text);
    const bool is_parameters = item.detail.starts_with('(');
    words.setLeft(is_parameters ? words.left() : std::max(words.left() + metrics::padding, width() * 2 / 5));
    write(QString::fromStdString(item.detail), is_parameters ? code_font(11) : ui_font(11), theme().faint);
}

void CompletionList::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paint_floating(painter, rect());
    for (int index = first_shown_; index < first_shown_ + rows_shown(); index++) {
        paint_row(painter, index);
    }
    if (count() > page) {
        const double track = page * list_row;
        const double thumb = std::max(track * page / count(), 12.0);
        const double top = row_box(first_shown_).top() + (track - thumb) * first_shown_ / (count() - page);
        paint_box(painter, QRectF(width() - 6, top, 3, thumb), theme().edge, Qt::transparent, 1.5);
    }
    if (help_height_ > 0) {
        const int top = is_above_ ? 0 : height() - help_height_;
        painter.fillRect(1, is_above_ ? help_height_ : top, width() - 2, 1, theme().tint(theme().edge, 0.45));
        painter.translate(metrics::padding, top + 7);
        help_.drawContents(&painter);
    }
}

void CompletionList::mousePressEvent(QMouseEvent* event) {
    for (int index = first_shown_; index < first_shown_ + rows_shown(); index++) {
        if (event->button() == Qt::LeftButton && row_box(index).contains(event->pos())) {
            current_ = index;
            clicked_();
            return;
        }
    }
}

void CompletionList::wheelEvent(QWheelEvent* event) {
    if (event->angleDelta().y() != 0) {
        set_current(std::clamp(current_ + (event->angleDelta().y() < 0 ? 1 : -1), 0, count() - 1));
    }
}

} // namespace lw
