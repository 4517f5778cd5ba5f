#include "views/listing/linked_lines.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace lw {
namespace {

bool lies_within(Span inner, Span outer) {
    return inner && inner.file == outer.file && inner.begin >= outer.begin && inner.end <= outer.end;
}

} // namespace

bool is_of_selected_stage(const Listing::Line& line, const Selection& selection) {
    const FuncId func = selection.current().func;
    const Roster& roster = selection.roster();
    if (func && func.index < roster.funcs.size() && roster.funcs[func].slot < 0 &&
        std::ranges::count(roster.funcs[func].hosts, roster.func_of(line.stage)) > 0) {
        return true;
    }
    return selection.covers(line.stage);
}

std::vector<bool> linked_lines(const Listing& listing, const Selection& selection) {
    const Selected& selected = selection.current();
    std::vector<bool> linked(listing.lines.size());
    const auto link = [&](const auto& fits) {
        std::transform(listing.lines.begin(), listing.lines.end(), linked.begin(), fits);
        return std::find(linked.begin(), linked.end(), true) != linked.end();
    };
    const auto has_anchor = [&](const Listing::Line& line) {
        return selected.stmt && line.anchor == Listing::Anchor{selected.stmt, selected.part};
    };
    const auto has_place = [&](const Listing::Line& line) {
        return selected.place && line.place == selected.place && !line.text.empty();
    };
    // A helper or a host loop gives the same words to several stages. A whole definition also stands for what its
    // helpers add to its statement.
    std::set<StmtId> defined;
    for (const Listing::Line& line : listing.lines) {
        if (line.anchor.stmt && selected.span && line.span == selected.span && !line.anchor.part) {
            defined.insert(line.anchor.stmt);
        }
    }
    const auto has_words = [&](const Listing::Line& line) {
        const bool is_in_definition = !line.anchor.part && defined.contains(line.anchor.stmt);
        return (is_in_definition || lies_within(line.span, selected.span)) && is_of_selected_stage(line, selection);
    };
    if (!link(has_anchor) && !link(has_place)) {
        link(has_words);
    }
    return linked;
}

int line_to_show(const ListingPage& page, const Selection& selection) {
    const Outline& outline = page.outline;
    int best = -1;
    std::tuple<bool, bool, bool, double, int> best_rank;
    for (int line = 0; line < outline.size(); line++) {
        const bool linked = page.linked[line];
        if (linked || is_of_selected_stage(outline[line], selection)) {
            const bool shows = outline.shown_for(line) == line;
            const bool is_loop = selection.current().place && outline[line].kind == Listing::Kind::Loop;
            const double heat = is_loop ? page.heat_within(line) : page.heat(line);
            // A statement of C may have been hoisted out of the loops that do the work.
            const bool is_inner_better = outline[line].text.ends_with(';') && !selection.current().place;
            const int depth = is_inner_better ? outline[line].depth : -outline[line].depth;
            const auto rank = linked ? std::tuple(true, shows, is_loop, heat, depth)
                                     : std::tuple(false, shows, false, page.heat(line), outline[line].depth);
            if (best < 0 || rank > best_rank) {
                best = line;
                best_rank = rank;
            }
        }
    }
    return best;
}

} // namespace lw
