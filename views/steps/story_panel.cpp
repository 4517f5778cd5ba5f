#include "views/steps/story_panel.h"

#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/common/text/sentence.h"

#include <QEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextLayout>

#include <cmath>
#include <deque>

namespace lw {
namespace {

constexpr double story_margin = 16;
/// The sizes of the sentence that are tried.
constexpr int largest_sentence = 18;
constexpr int smallest_sentence = 12;

struct StyledText {
    QString text;
    QList<QTextLayout::FormatRange> formats;

    void style(qsizetype start, qsizetype length, const QFont& font, const QColor& colour) {
        QTextCharFormat format;
        format.setFont(font);
        format.setForeground(colour);
        formats.append({int(start), int(length), format});
    }

    StyledText& add(const QString& more, const QFont& font, const QColor& colour) {
        style(text.size(), more.size(), font, colour);
        text += more;
        return *this;
    }
};

/// What stands between backticks is set as code, and is not broken across lines.
StyledText styled_prose(const std::string& words, int pixels, const QColor& colour) {
    StyledText styled;
    bool is_code = false;
    for (QString part : QString::fromStdString(words).split('`')) {
        styled.add(is_code ? part.replace(' ', QChar::Nbsp) : part.replace(" × ", " × "),
                   is_code ? code_font(pixels - 1, QFont::DemiBold) : ui_font(pixels), colour);
        is_code = !is_code;
    }
    return styled;
}

StyledText styled_code(const QString& code, const QFont& font) {
    static const QRegularExpression token(R"(\b(\d+)\b|\b(if)\b|\b([A-Za-z_]\w*)(?=\())");
    StyledText styled;
    styled.add(code, font, theme().text);
    for (const QRegularExpressionMatch& match : token.globalMatch(code)) {
        const QColor colours[] = {theme().number, theme().keyword, theme().call};
        styled.style(match.capturedStart(), match.capturedLength(), font, colours[match.lastCapturedIndex() - 1]);
    }
    return styled;
}

QString count_figure(const StepStory::Count& count, int64_t value) {
    return count.is_bytes ? format_bytes(value) : format_count(value);
}

} // namespace

/// The story set in type at one size.
class StoryPanel::Page {
public:
    Page(const QString& call, const StepStory& story, double width, int pixels)
        : column_(story_margin, metrics::padding, width - 2 * story_margin, 0), pixels_(pixels),
          small_(std::clamp(pixels - 4, 11, 13)) {
        put(call.isEmpty() ? StyledText().add("No schedule", ui_font(pixels, QFont::DemiBold), theme().text)
                           : styled_code(call, code_font(std::min(pixels - 1, 15), QFont::Bold)),
            column_);
        if (!story.sentence.empty()) {
            leave(0.5);
            put(styled_prose(story.sentence, pixels, theme().text), column_, 1.42);
        }
        put_formulas(story.formulas);
        if (story.refusal) {
            put_refusal(*story.refusal);
        }
        put_counts(story.counts);
        for (const std::string& note : story.notes) {
            leave(0.4);
            put(styled_prose(note, small_, theme().muted), column_);
        }
    }

    double height() const { return column_.bottom() + metrics::gap; }

    QString text() const {
        QStringList lines;
        for (const QTextLayout& paragraph : paragraphs_) {
            lines << paragraph.text().replace(QChar::Nbsp, ' ');
        }
        return lines.join('\n');
    }

    void paint(QPainter& painter) const {
        for (const auto& [box, is_refusal] : cards_) {
            const Theme& look = theme();
            paint_box(painter, box, is_refusal ? look.tint(look.bad, 0.07) : look.raised,
                      is_refusal ? look.tint(look.bad, 0.6) : look.line, 5);
        }
        for (const QTextLayout& paragraph : paragraphs_) {
            paragraph.draw(&painter, {});
        }
    }

private:
    void leave(double lines) { column_.setHeight(column_.height() + std::round(lines * pixels_)); }

    /// Under what is in a column, which grows.
    void put(const StyledText& styled, QRectF& column, double leading = 1.35, Qt::Alignment side = Qt::AlignLeft) {
        QTextLayout& paragraph = paragraphs_.emplace_back(styled.text, styled.formats.front().format.font());
        QTextOption option(side);
        option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        paragraph.setTextOption(option);
        paragraph.setFormats(styled.formats);
        const double pitch = std::round(paragraph.font().pixelSize() * leading);
        paragraph.beginLayout();
        for (QTextLine line = paragraph.createLine(); line.isValid(); line = paragraph.createLine()) {
            line.setLineWidth(column.width());
            line.setPosition({column.left(), column.bottom() + std::round(pitch * 0.76 - line.ascent())});
            column.setHeight(column.height() + pitch);
        }
        paragraph.endLayout();
    }

    QRectF open_card() {
        leave(0.6);
        return {column_.left() + metrics::padding, column_.bottom(), column_.width() - 2 * metrics::padding,
                std::round(pixels_ * 0.5)};
    }

    void close_card(const QRectF& inside, bool is_refusal) {
        column_.setBottom(inside.bottom() + std::round(pixels_ * 0.5));
        cards_.emplace_back(QRectF(QPointF(column_.left(), inside.top()), column_.bottomRight()), is_refusal);
    }

    void put_formulas(const std::vector<StepStory::Formula>& formulas) {
        if (formulas.empty()) {
            return;
        }
        QRectF inside = open_card();
        // All are of one size, at which the longest stays on a line if it can.
        int size = pixels_ + 1;
        for (const StepStory::Formula& formula : formulas) {
            const double letters = double(QString::fromStdString(formula.code).size());
            size = std::clamp(int(inside.width() / (letters * 0.61)), std::min(size, 12), size);
        }
        for (const StepStory::Formula& formula : formulas) {
            inside.setHeight(inside.height() + (&formula == formulas.data() ? 0 : 4));
            StyledText line = styled_code(QString::fromStdString(formula.code), code_font(size, QFont::Medium));
            if (!formula.remark.empty()) {
                line.add("  ", code_font(size), theme().muted);
                line.add(QString::fromStdString(formula.remark).replace(' ', QChar::Nbsp), ui_font(small_),
                         theme().muted);
            }
            put(line, inside, 1.3);
        }
        close_card(inside, false);
    }

    void put_refusal(const Diagnostic& refusal) {
        QRectF inside = open_card();
        put(StyledText().add("The compiler refuses this", ui_font(small_, QFont::DemiBold), theme().bad), inside, 1.5);
        put(StyledText().add(as_sentence(refusal.message), ui_font(small_ + 1), theme().text), inside);
        // A note with a place speaks of "here", which is not in sight.
        for (const Diagnostic::Note& note : refusal.notes) {
            if (!note.span) {
                inside.setHeight(inside.height() + 3);
                put(StyledText().add(as_sentence(note.message), ui_font(small_), theme().muted), inside);
            }
        }
        close_card(inside, true);
    }

    void put_counts(const std::vector<StepStory::Count>& counts) {
        leave(counts.empty() ? 0 : 0.5);
        const QFont font = ui_font(small_ + 1);
        for (const StepStory::Count& count : counts) {
            StyledText figures;
            if (count.before != count.after) {
                figures.add(count_figure(count, count.before) + "  →  ", font, theme().muted);
            }
            figures.add(count_figure(count, count.after), ui_font(small_ + 1, QFont::DemiBold), theme().text);
            const QFontMetricsF measure(font);
            const double room = column_.width() - measure.horizontalAdvance(figures.text) - metrics::padding;
            QRectF beside = column_;
            put(StyledText().add(measure.elidedText(QString::fromStdString(count.label), Qt::ElideMiddle, room), font,
                                 theme().muted),
                beside, 1.5);
            put(figures, column_, 1.5, Qt::AlignRight);
        }
    }

    QRectF column_;
    int pixels_;
    int small_;
    std::deque<QTextLayout> paragraphs_;
    std::vector<std::pair<QRectF, bool>> cards_;
};

StoryPanel::StoryPanel() {
    setAccessibleName("What the step did");
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::TabFocus);
    verticalScrollBar()->setSingleStep(metrics::listing_line);
}

StoryPanel::~StoryPanel() = default;

void StoryPanel::set_story(const QString& call, StepStory story) {
    call_ = call;
    story_ = std::move(story);
    verticalScrollBar()->setValue(0);
    set_in_type();
    setAccessibleDescription(text());
}

QString StoryPanel::text() const {
    return page_ ? page_->text() : QString();
}

void StoryPanel::set_in_type() {
    // At the whole width, so that a scroll bar that comes and goes changes nothing. It lies in the margin.
    int pixels = std::clamp(width() / 22, smallest_sentence, largest_sentence);
    do {
        page_ = std::make_unique<Page>(call_, story_, width(), pixels);
    } while (page_->height() > height() && --pixels >= smallest_sentence);
    verticalScrollBar()->setRange(0, std::max(int(page_->height()) - height(), 0));
    verticalScrollBar()->setPageStep(height());
    viewport()->update();
}

void StoryPanel::paintEvent(QPaintEvent*) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().pane);
    painter.translate(0, -verticalScrollBar()->value());
    if (page_) {
        page_->paint(painter);
    }
}

void StoryPanel::resizeEvent(QResizeEvent*) {
    set_in_type();
}

void StoryPanel::changeEvent(QEvent* event) {
    QAbstractScrollArea::changeEvent(event);
    if (event->type() == QEvent::StyleChange) {
        set_in_type();
    }
}

} // namespace lw
