#include "views/editor/assist/assistant.h"

#include "views/editor/assist/completion_list.h"
#include "views/editor/assist/help_card.h"
#include "views/editor/code_edit.h"
#include "views/editor/fix_hint.h"
#include "views/editor/numbers.h"

#include <QScrollBar>

namespace lw {

Assistant::Assistant(CodeEdit& edit)
    : QObject(&edit), edit_(edit), list_(new CompletionList(&edit, [this] { accept(); })), card_(new HelpCard(&edit)) {
    connect(&edit, &QPlainTextEdit::cursorPositionChanged, this, &Assistant::dismiss);
    connect(&edit, &CodeEdit::edited, this, &Assistant::dismiss);
    connect(edit.verticalScrollBar(), &QScrollBar::valueChanged, this, &Assistant::dismiss);
    connect(edit.horizontalScrollBar(), &QScrollBar::valueChanged, this, &Assistant::dismiss);
    edit.installEventFilter(this);
    edit.viewport()->installEventFilter(this);
    edit.viewport()->setMouseTracking(true);
}

void Assistant::dismiss() {
    if (list_->isVisible()) {
        list_->hide();
        edit_.viewport()->update();
    }
    card_->hide();
    card_follows_call_ = false;
    hovered_ = {};
}

bool Assistant::eventFilter(QObject*, QEvent* event) {
    switch (event->type()) {
    case QEvent::FocusOut:
    case QEvent::MouseButtonPress:
    case QEvent::Resize:
    case QEvent::StyleChange:
        dismiss();
        break;
    case QEvent::MouseMove:
    case QEvent::Leave:
        if (!hovered_.isNull() &&
            (event->type() == QEvent::Leave || !hovered_.contains(static_cast<QMouseEvent*>(event)->pos()))) {
            dismiss();
        }
        break;
    default:
        break;
    }
    return false;
}

void Assistant::handle_key(const QKeyEvent& key, const std::function<void()>& edit) {
    if (key.key() == Qt::Key_Escape && (list_->isVisible() || card_->isVisible())) {
        return dismiss();
    }
    if (list_->isVisible() && steer_list(key)) {
        return;
    }
    const bool was_listing = list_->isVisible();
    const bool was_in_call = card_follows_call_;
    const QString before = edit_.text();
    edit();
    const bool edited = edit_.text() != before && !edit_.textCursor().hasSelection();
    const QChar typed = edited && key.text().size() == 1 ? key.text().front() : QChar();
    const bool goes_on_with_word =
        typed.isLetterOrNumber() || typed == '_' || (edited && was_listing && key.key() == Qt::Key_Backspace);
    if (goes_on_with_word || QStringLiteral(".:>({ ").contains(typed)) {
        offer(goes_on_with_word && was_listing ? asked_ : assist::Asked::ByTyping);
    }
    if (was_in_call || typed == '(' || typed == ',') {
        show_parameters();
    }
}

bool Assistant::steer_list(const QKeyEvent& key) {
    if ((key.modifiers() & ~Qt::KeypadModifier) != Qt::NoModifier) {
        return false;
    }
    switch (key.key()) {
    case Qt::Key_Up:
    case Qt::Key_Down:
        list_->step(key.key() == Qt::Key_Up ? -1 : 1);
        break;
    case Qt::Key_PageUp:
    case Qt::Key_PageDown:
        list_->step(key.key() == Qt::Key_PageUp ? -CompletionList::page : CompletionList::page);
        break;
    case Qt::Key_Return:
    case Qt::Key_Enter:
        if (!list_has_attention_) {
            return false;
        }
        [[fallthrough]];
    case Qt::Key_Tab:
        accept();
        return true;
    default:
        return false;
    }
    list_has_attention_ = true;
    return true;
}

void Assistant::complete() {
    offer(assist::Asked::Expressly);
    if (card_follows_call_) {
        show_parameters();
    } else {
        card_->hide();
    }
}

void Assistant::offer(assist::Asked asked) {
    const int cursor = edit_.textCursor().position();
    const std::string all = text_with_headers();
    assist::Completions found = assist::complete(all, offset_of(cursor), facts_, asked);
    asked_ = asked;
    list_has_attention_ = asked == assist::Asked::Expressly;
    if (found.items.empty()) {
        list_->hide();
        return;
    }
    word_ = range_between(found.begin, found.end);
    // Whoever types just before a word is writing a new one.
    word_.end = asked == assist::Asked::ByTyping ? cursor : word_.end;
    list_->show_by(box_of(word_), std::move(found.items), edit_.text().sliced(word_.begin, cursor - word_.begin));
}

void Assistant::accept() {
    const assist::Completion chosen = list_->current();
    const bool was_in_call = card_follows_call_;
    const QString suffix = QString::fromStdString(chosen.suffix);
    const bool adds_suffix = !suffix.isEmpty() && !edit_.text().sliced(word_.end).startsWith(suffix.front());
    edit_.replace(word_, QString::fromStdString(chosen.name) + (adds_suffix ? suffix : ""));
    dismiss();
    if (adds_suffix && (suffix == "(" || suffix == "::")) {
        offer(assist::Asked::ByTyping);
    }
    if (was_in_call || (adds_suffix && suffix == "(")) {
        show_parameters();
    }
}

void Assistant::show_parameters() {
    const int cursor = edit_.textCursor().position();
    const std::string all = text_with_headers();
    const std::optional<assist::Help> help = assist::help_with_call(all, offset_of(cursor));
    card_follows_call_ = help.has_value();
    hovered_ = {};
    if (!help) {
        card_->hide();
        return;
    }
    HelpText text;
    text.add_usages(help->usages, 1);
    // It covers neither the row that is being typed nor the list.
    QRect clear = box_of({cursor, cursor});
    clear = list_->isVisible() ? clear.united(list_->geometry()) : clear;
    clear.moveLeft(box_of(range_between(help->begin, help->end)).left());
    card_->show_by(clear, text);
}

void Assistant::show_help() {
    const int cursor = edit_.textCursor().position();
    dismiss();
    describe(cursor);
    if (!card_->isVisible() && cursor > 0) {
        describe(cursor - 1);
    }
}

void Assistant::show_help_at(QPoint point) {
    if (list_->isVisible() || card_follows_call_) {
        return;
    }
    const QPoint shift = edit_.viewport()->pos();
    // The nearest position is after the character under the pointer as often as before it.
    const int nearest = edit_.cursorForPosition(point).position();
    const int position = box_of({nearest, nearest}).left() > point.x() + shift.x() ? std::max(nearest - 1, 0) : nearest;
    const QRect character = box_of({position, position + 1}).translated(-shift).adjusted(-4, 0, 8, 0);
    dismiss();
    if (character.contains(point)) {
        describe(position);
        hovered_ = character.adjusted(-24, 0, 24, 0);
    }
}

void Assistant::describe(int position) {
    HelpText text;
    CodeRange words{position, position};
    for (const auto& [range, problem] : edit_.annotations().problems(words)) {
        text.add_problem(*problem, problem == edit_.problem_to_fix() ? fix_keys : "");
    }
    for (const auto& advice : edit_.annotations().advice(words)) {
        text.add_advice(edit_.annotations().advice_message(advice.what));
    }
    if (number_at(edit_.document()->findBlock(position), position)) {
        text.add_sentence("Drag it sideways with Ctrl held to try other values.");
    }
    const std::string all = text_with_headers();
    if (const auto help = assist::help_with_name(all, offset_of(position), facts_)) {
        text.add_usages(help->usages, text.is_empty() ? 4 : 1);
        words = range_between(help->begin, help->end);
    }
    if (!text.is_empty()) {
        card_->show_by(box_of(words), text);
    }
}

QRect Assistant::box_of(CodeRange range) const {
    const auto box_at = [this](int position) {
        QTextCursor cursor(edit_.document());
        cursor.setPosition(std::min(position, static_cast<int>(edit_.text().size())));
        return edit_.cursorRect(cursor).translated(edit_.viewport()->pos());
    };
    const QRect first = box_at(range.begin);
    const QRect last = box_at(range.end);
    return last.top() == first.top() ? first.united(last) : first;
}

std::string Assistant::text_with_headers() {
    const std::string headers = headers_ ? headers_() : std::string();
    header_bytes_ = static_cast<uint32_t>(headers.size());
    return headers + edit_.text().toStdString();
}

uint32_t Assistant::offset_of(int position) const {
    return header_bytes_ + static_cast<uint32_t>(QStringView(edit_.text()).first(position).toUtf8().size());
}

CodeRange Assistant::range_between(uint32_t begin, uint32_t end) const {
    const QByteArray bytes = edit_.text().toUtf8();
    const auto position_of = [&](uint32_t offset) {
        return static_cast<int>(QString::fromUtf8(bytes.first(offset - std::min(offset, header_bytes_))).size());
    };
    return {position_of(begin), position_of(end)};
}

} // namespace lw
