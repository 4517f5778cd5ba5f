#include "engine/analysis/listing/pass_listing.h"

#include "engine/analysis/listing/early_forms.h"
#include "engine/analysis/lowered_listing.h"
#include "engine/base/diff.h"

#include <algorithm>

namespace lw {
namespace {

/// What two statements of one kind have besides their operands and children.
bool are_alike_in_kind(const Stmt& a, const Stmt& b) {
    if (const For* loop = a.as<For>()) {
        return loop->kind == b.as<For>()->kind && loop->part == b.as<For>()->part;
    }
    if (const Allocate* storage = a.as<Allocate>()) {
        return storage->memory == b.as<Allocate>()->memory && storage->order == b.as<Allocate>()->order;
    }
    return true;
}

bool is_same_code(const Ir& ir, StmtId first, StmtId second) {
    if (first == second) {
        return true;
    }
    const Stmt& a = ir[first];
    const Stmt& b = ir[second];
    return a.node.index() == b.node.index() && are_alike_in_kind(a, b) && operands(a) == operands(b) &&
           std::ranges::equal(children(a), children(b), [&](StmtId x, StmtId y) { return is_same_code(ir, x, y); });
}

bool has_run(const Lowered& lowered, int pass, std::string_view name) {
    return std::ranges::count(std::span(lowered.passes).first(pass + 1), name, &PassResult::name) > 0;
}

Diff diff_of_code(const Listing& before, const Listing& after) {
    const auto texts = [](const Listing& listing) {
        std::vector<std::string> all(listing.lines.size());
        // A line that stands for a group has no text, and its count changes with the lines in it.
        std::ranges::transform(listing.lines, all.begin(), &Listing::Line::text);
        return all;
    };
    return diff_lines(texts(before), texts(after));
}

Listing::Line as_removed(Listing::Line line) {
    line.change = Listing::Change::Removed;
    line.kind = Listing::Kind::Code;
    line.stmt = {};
    line.place = {};
    line.span = {};
    line.anchor = {};
    line.remark.clear();
    return line;
}

/// A line that is new itself keeps its own folds, such as that of a tail, and so does all inside it.
void fold_what_is_unchanged(Listing& listing) {
    const auto is_changed = [](const Listing::Line* line) { return line->change != Listing::Change::None; };
    std::vector<Listing::Line*> outer;
    for (Listing::Line& line : listing.lines) {
        while (!outer.empty() && outer.back()->depth >= line.depth) {
            outer.pop_back();
        }
        outer.push_back(&line);
        if (std::ranges::none_of(outer, is_changed)) {
            line.starts_folded = line.depth > 0;
        }
        for (Listing::Line* holder : outer) {
            const bool is_group = holder->text.empty();
            holder->starts_folded &= !is_changed(&line) || (is_changed(holder) && !is_group);
        }
    }
}

} // namespace

Listing list_pass(LoweredReading& reading, int pass) {
    const Lowered& lowered = reading.lowered;
    if (pass >= 0 && lowered.passes[pass].program) {
        return list_lowered(reading.pipeline, lowered, reading.sources, reading.values, lowered.passes[pass].program);
    }
    if (has_run(lowered, pass, "loop-tree")) {
        return list_loop_tree(reading);
    }
    return has_run(lowered, pass, "inline") ? list_inlined(reading) : list_algorithm(reading, pass >= 0);
}

bool pass_acts(const LoweredReading& reading, int pass) {
    const std::vector<PassResult>& passes = reading.lowered.passes;
    const StmtId before = pass > 0 ? passes[pass - 1].program : StmtId();
    if (before && passes[pass].program) {
        return !is_same_code(reading.ir(), before, passes[pass].program);
    }
    return passes[pass].name != "storage-checks";
}

Listing with_additions(const Listing& before, Listing after) {
    for (const DiffLine& line : diff_of_code(before, after)) {
        if (line.kind == DiffLine::Kind::Added) {
            after.lines[line.after].change = Listing::Change::Added;
        }
    }
    return after;
}

Listing with_all_changes(const Listing& before, const Listing& after) {
    Listing merged;
    for (const DiffLine& line : diff_of_code(before, after)) {
        if (line.kind == DiffLine::Kind::Removed) {
            merged.lines.push_back(as_removed(before.lines[line.before]));
        } else {
            merged.lines.push_back(after.lines[line.after]);
            merged.lines.back().change =
                line.kind == DiffLine::Kind::Added ? Listing::Change::Added : Listing::Change::None;
        }
    }
    fold_what_is_unchanged(merged);
    return merged;
}

std::string changes_text(const Listing& listing) {
    std::string text;
    for (const Listing::Line& line : listing.lines) {
        text += " +-"[static_cast<int>(line.change)];
        text += ' ';
        text += to_text(Listing{{line}});
    }
    return text;
}

} // namespace lw
