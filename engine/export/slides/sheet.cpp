#include "engine/export/slides/sheet.h"

#include "engine/analysis/figures.h"
#include "engine/export/report/markup.h"

#include <unicode/unistr.h>

#include <cmath>

namespace lw::svg {
namespace {

constexpr double page_margin = 28;
constexpr double heading_line = 22;

/// XML has no way to write a control character, and a reader refuses the whole file for one byte that is not UTF-8.
std::string as_xml(std::string_view text) {
    icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
    for (int32_t at = 0; at < letters.length(); at++) {
        if (letters[at] < u' ' || letters[at] >= 0xFFFE) {
            letters.setCharAt(at, u'\uFFFD');
        }
    }
    std::string clean;
    return report::escaped(letters.toUTF8String(clean));
}

std::string attributes_of(const Pen& pen) {
    std::string text = pen.fill ? fmt::format(R"( fill="#{:06X}")", *pen.fill) : R"( fill="none")";
    if (pen.stroke) {
        text += fmt::format(R"( stroke="#{:06X}" stroke-width="{:.3g}")", *pen.stroke, pen.width);
    }
    return pen.is_dashed ? text + R"( stroke-dasharray="4 3")" : text;
}

} // namespace

Colour Palette::tint(Colour colour, double amount) const {
    Colour mix = 0;
    for (const int shift : {0, 8, 16}) {
        mix |= static_cast<Colour>(std::lround(std::lerp((pane >> shift) & 0xFF, (colour >> shift) & 0xFF, amount)))
               << shift;
    }
    return mix;
}

const Palette& palette_of(SlideTheme theme) {
    static constexpr Palette light{.pane = 0xFFFFFF,
                                   .raised = 0xF5F6F9,
                                   .line = 0xDADEE6,
                                   .edge = 0x838C9D,
                                   .text = 0x1A1F2B,
                                   .muted = 0x485163,
                                   .faint = 0x5E6778,
                                   .keyword = 0x6B3FC0,
                                   .stages = {0x4D4F63, 0x2492E9, 0xCF7800, 0x077954, 0x6A5900, 0xC372AB, 0x522CC6}};
    static constexpr Palette dark{.pane = 0x171A21,
                                  .raised = 0x20242E,
                                  .line = 0x2C313D,
                                  .edge = 0x6B7488,
                                  .text = 0xE4E8F0,
                                  .muted = 0xAAB2C2,
                                  .faint = 0x929BAD,
                                  .keyword = 0xB9A8F5,
                                  .stages = {0xC3CDCE, 0x61CCFF, 0xE19128, 0x08AF81, 0xE8DD5A, 0xC879AF, 0x8E7EF6}};
    return theme == SlideTheme::Light ? light : dark;
}

double Lettering::width_of(std::string_view text) const {
    return static_cast<double>(character_count(text)) * size * (is_code || is_bold ? 0.6 : 0.55);
}

void Sheet::cover(Point point) {
    width_ = std::max(width_, point.x);
    height_ = std::max(height_, point.y);
}

void Sheet::box(const Box& box, const Pen& pen, double radius) {
    elements_ += fmt::format("<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" rx=\"{:.1f}\"{}/>\n",
                             box.left, box.top, box.width, box.height, radius, attributes_of(pen));
    cover({box.left + box.width, box.top + box.height});
}

void Sheet::circle(Point centre, double radius, const Pen& pen) {
    elements_ += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{:.1f}\"{}/>\n", centre.x, centre.y, radius,
                             attributes_of(pen));
    cover({centre.x + radius, centre.y + radius});
}

void Sheet::path(std::string_view data, const Pen& pen) {
    elements_ += fmt::format("<path d=\"{}\"{}/>\n", data, attributes_of(pen));
}

void Sheet::line(Point from, Point to, const Pen& pen) {
    path(fmt::format("M{:.1f},{:.1f}L{:.1f},{:.1f}", from.x, from.y, to.x, to.y), pen);
}

void Sheet::arrowhead(Point from, Point tip, double length, Colour colour) {
    const double angle = std::atan2(tip.y - from.y, tip.x - from.x);
    const auto barb = [&](double turn) {
        return fmt::format("L{:.1f},{:.1f}", tip.x - length * std::cos(angle + turn),
                           tip.y - length * std::sin(angle + turn));
    };
    path(fmt::format("M{:.1f},{:.1f}{}{}Z", tip.x, tip.y, barb(0.45), barb(-0.45)), {.fill = colour});
}

double Sheet::text(Point at, std::string_view text, const Lettering& lettering) {
    if (text.empty()) {
        return 0;
    }
    constexpr std::array<std::string_view, 3> anchors{"", R"( text-anchor="middle")", R"( text-anchor="end")"};
    const auto anchor = static_cast<size_t>(lettering.anchor);
    elements_ += fmt::format(
        "<text x=\"{:.1f}\" y=\"{:.1f}\" font-family=\"{}\" font-size=\"{:.3g}\"{} fill=\"#{:06X}\"{}>{}</text>\n",
        at.x, at.y + 0.36 * lettering.size,
        lettering.is_code ? "JetBrains Mono, Menlo, Courier New, monospace" : "Inter, Helvetica, Arial, sans-serif",
        lettering.size, lettering.is_bold ? R"( font-weight="bold")" : "", lettering.colour, anchors.at(anchor),
        as_xml(text));
    const double width = lettering.width_of(text);
    cover({at.x + width * (1 - 0.5 * static_cast<double>(anchor)), at.y + 0.6 * lettering.size});
    return width;
}

void Sheet::place(const Sheet& other, Point corner, double scale) {
    elements_ += fmt::format("<g transform=\"translate({:.1f} {:.1f}) scale({:.3g})\">\n{}</g>\n", corner.x, corner.y,
                             scale, other.elements_);
    cover({corner.x + scale * other.width_, corner.y + scale * other.height_});
}

std::string Sheet::document(std::string_view title, std::string_view remark) const {
    Sheet page(palette_);
    const Point start{page_margin, page_margin + 8};
    page.text(start, title, {.colour = palette_.text, .size = 18, .is_bold = true});
    page.text({start.x, start.y + heading_line}, remark, {.colour = palette_.faint});
    page.place(*this, {page_margin, page.height_ + heading_line});
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" version="1.1" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}">
<title>{2}</title>
<rect width="{0:.0f}" height="{1:.0f}" fill="#{3:06X}"/>
{4}</svg>
)",
                       page.width_ + page_margin, page.height_ + page_margin, as_xml(title), palette_.pane,
                       page.elements_);
}

} // namespace lw::svg
