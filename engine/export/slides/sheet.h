#pragma once

// Only shapes and single lines of text, each with all its attributes, since slide programs know little more of SVG.

#include "engine/analysis/pictures/stage_graph.h"
#include "engine/export/slides/slides.h"

#include <array>

namespace lw::svg {

/// 0xRRGGBB.
using Colour = uint32_t;
using Point = StageGraph::Point;
using Box = StageGraph::Rectangle;

/// The window's colours.
struct Palette {
    Colour pane, raised, line, edge, text, muted, faint, keyword;
    std::array<Colour, 7> stages;

    /// By the number that a report gives a Func's colour, in which 0 stands for what has no loops.
    Colour stage(int number) const { return number == 0 ? edge : stages.at(number - 1); }
    /// An opaque mix of `pane` with that much of a colour.
    Colour tint(Colour colour, double amount = 0.1) const;
};

const Palette& palette_of(SlideTheme theme);

struct Pen {
    std::optional<Colour> fill;
    std::optional<Colour> stroke;
    double width = 1;
    bool is_dashed = false;
};

struct Lettering {
    enum class Anchor : uint8_t { Start, Middle, End };

    Colour colour = 0;
    double size = 13;
    bool is_code = false;
    bool is_bold = false;
    Anchor anchor = Anchor::Start;

    /// Exact for code. For other text it is enough in the fonts that may stand in for ours.
    double width_of(std::string_view text) const;
};

/// A drawing that starts at (0, 0) and is as large as what is drawn on it.
class Sheet {
public:
    explicit Sheet(const Palette& palette) : palette_(palette) {}

    void box(const Box& box, const Pen& pen, double radius = 0);
    void circle(Point centre, double radius, const Pen& pen);
    /// It must lie within what else is drawn.
    void path(std::string_view data, const Pen& pen);
    void line(Point from, Point to, const Pen& pen);
    void arrowhead(Point from, Point tip, double length, Colour colour);
    /// `at.y` is the middle of the line. Gives the text's width.
    double text(Point at, std::string_view text, const Lettering& lettering);
    void place(const Sheet& other, Point corner, double scale = 1);

    double width() const { return width_; }
    double height() const { return height_; }
    /// The whole file, with a heading and margins.
    std::string document(std::string_view title, std::string_view remark) const;

private:
    void cover(Point point);

    const Palette& palette_;
    std::string elements_;
    double width_ = 0;
    double height_ = 0;
};

} // namespace lw::svg
