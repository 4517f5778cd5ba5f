#pragma once

#include "engine/base/diagnostics.h"
#include "engine/front/assist/assist.h"

#include <QTextDocument>
#include <QWidget>

namespace lw {

/// Help as rich text, in the colours of the theme in force. The user's words are escaped.
class HelpText {
public:
    /// At most `most` of them are shown, and the rest are counted.
    void add_usages(const std::vector<assist::Usage>& usages, size_t most);
    /// With its notes, and the keys that apply its fix if there are any.
    void add_problem(const Diagnostic& problem, const QString& fix_keys);
    void add_advice(const QString& message);
    void add_sentence(const std::string& sentence);

    bool is_empty() const { return html_.isEmpty(); }
    /// Lays it out no wider than it needs.
    void fill(QTextDocument& document, int most_width) const;

private:
    void add_paragraph(const QString& html, int gap);

    QString html_;
};

/// The fill and outline of all that floats over the source.
void paint_floating(QPainter& painter, const QRect& box);

/// Floats over the source, and takes neither the keyboard nor the mouse.
class HelpCard : public QWidget {
public:
    explicit HelpCard(QWidget* parent);

    /// Above `words` if there is room, else below. They are in the parent's coordinates.
    void show_by(const QRect& words, const HelpText& text);
    QString text() const { return document_.toPlainText(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QTextDocument document_;
};

} // namespace lw
