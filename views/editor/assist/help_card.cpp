#include "views/editor/assist/help_card.h"

#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"

#include <QPainter>

namespace lw {
namespace {

constexpr QMargins card_margins{10, 7, 10, 8};
constexpr int widest_card = 520;

QString colored(const QString& text, const QColor& color, const QString& style = {}) {
    return QString("<span style='color:%1;%2'>%3</span>").arg(color.name(), style, text.toHtmlEscaped());
}

QString as_code(const QString& html, int pixels = 12) {
    return QString("<span style='font-family:\"%1\";font-size:%2px'>").arg(code_font().family()).arg(pixels) + html +
           "</span>";
}

/// What stands in backquotes is set as code.
QString prose(const std::string& sentence, const QColor& color) {
    QString html;
    bool is_code = false;
    for (const QString& piece : QString::fromStdString(sentence).split('`')) {
        html += is_code ? as_code(colored(piece, theme().text), 11) : colored(piece, color);
        is_code = !is_code;
    }
    return html.replace('\n', "<br>");
}

QString parameter_html(const std::string& parameter, bool is_active) {
    // A line may break between parameters only.
    const QString whole = QString::fromStdString(parameter).replace(' ', QChar::Nbsp);
    if (is_active) {
        return colored(whole, theme().accent, "font-weight:700;text-decoration:underline");
    }
    const qsizetype name = whole.indexOf(QChar::Nbsp) + 1;
    return colored(whole.first(name), theme().faint) + colored(whole.sliced(name), theme().text);
}

QString signature_html(const assist::Usage& usage) {
    QString html =
        colored(QString::fromStdString(usage.head), usage.is_called ? theme().call : theme().text, "font-weight:600");
    if (usage.is_called) {
        QStringList parameters;
        for (const std::string& parameter : usage.parameters) {
            parameters << parameter_html(parameter, parameters.size() == usage.active);
        }
        html +=
            colored("(", theme().muted) + parameters.join(colored(", ", theme().muted)) + colored(")", theme().muted);
    }
    return as_code(html);
}

} // namespace

void HelpText::add_paragraph(const QString& html, int gap) {
    html_ += QString("<div style='margin-top:%1px'>").arg(is_empty() ? 0 : gap) + html + "</div>";
}

void HelpText::add_sentence(const std::string& sentence) {
    if (!sentence.empty()) {
        add_paragraph(prose(sentence, theme().muted), 3);
    }
}

void HelpText::add_usages(const std::vector<assist::Usage>& usages, size_t most) {
    const size_t shown = std::min(usages.size(), most);
    for (size_t index = 0; index < shown; index++) {
        const assist::Usage& usage = usages[index];
        add_paragraph(signature_html(usage), index > 0 && usages[index - 1].help == usage.help ? 3 : 9);
        if (index + 1 == shown || usages[index + 1].help != usage.help) {
            add_sentence(usage.help);
        }
    }
    if (shown < usages.size()) {
        add_paragraph(colored(QString("and %1 more").arg(usages.size() - shown), theme().faint, "font-size:11px"), 4);
    }
}

void HelpText::add_problem(const Diagnostic& problem, const QString& fix_keys) {
    const bool is_error = problem.severity == Severity::Error;
    const QColor color = is_error ? theme().bad : problem.severity == Severity::Warning ? theme().warn : theme().accent;
    add_paragraph(colored(QString::fromUtf8(to_string(problem.severity).data()) + ": ", color, "font-weight:600") +
                      colored(QString::fromStdString(problem.message), theme().text),
                  9);
    for (const Diagnostic::Note& note : problem.notes) {
        add_paragraph(colored(QString::fromStdString(note.message), theme().muted), 3);
    }
    if (problem.repair && !fix_keys.isEmpty()) {
        add_paragraph(colored("Fix: " + format_fix(problem.repair->replacement), theme().accent) +
                          colored(QString(3, QChar::Nbsp) + fix_keys, theme().faint),
                      4);
    }
}

void HelpText::add_advice(const QString& message) {
    add_paragraph(
        colored("advice: ", theme().warn, "font-weight:600") + colored(message, theme().text).replace('\n', "<br>"), 9);
}

void HelpText::fill(QTextDocument& document, int most_width) const {
    document.setDocumentMargin(0);
    document.setDefaultFont(ui_font());
    document.setHtml(html_);
    document.setTextWidth(most_width);
    document.setTextWidth(std::min<double>(std::ceil(document.idealWidth()) + 1, most_width));
}

void paint_floating(QPainter& painter, const QRect& box) {
    paint_box(painter, box, theme().raised, theme().edge, 5);
}

HelpCard::HelpCard(QWidget* parent) : QWidget(parent) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
}

void HelpCard::show_by(const QRect& words, const HelpText& text) {
    const QRect room = parentWidget()->rect().adjusted(4, 2, -metrics::padding, -2);
    text.fill(document_, std::min(widest_card, room.width()) - card_margins.left() - card_margins.right());
    resize(document_.size().toSize().grownBy(card_margins));
    const int above = words.top() - 3 - height();
    const int below = words.bottom() + 4;
    const bool goes_above = above >= room.top() || room.bottom() - below < words.top() - room.top();
    move(std::max(room.left(), std::min(words.left() - card_margins.left(), room.right() - width())),
         goes_above ? above : below);
    setAccessibleDescription(this->text());
    show();
    raise();
    update();
}

void HelpCard::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paint_floating(painter, rect());
    painter.translate(card_margins.left(), card_margins.top());
    document_.drawContents(&painter);
}

} // namespace lw
