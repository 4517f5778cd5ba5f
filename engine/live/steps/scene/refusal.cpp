#include "engine/live/steps/scene/refusal.h"

#include "engine/live/steps/scene/broken.h"
#include "engine/live/steps/scene/frames.h"

#include <set>

namespace lw::walk {
namespace {

/// A diagnostic has no code, so a refusal is known by its words. The first row that fits counts.
constexpr std::pair<std::string_view, Breach> refusing_words[] = {
    {"would race for its storage", Breach::SharedStorage},
    {"different turns may touch the same points", Breach::Race},
    {"it is atomic, but not known to be associative", Breach::Race},
    {"a blend writes back points", Breach::Race},
    {"pick another of them than the algorithm does", Breach::Race},
    {"its result depends on the order in which they are visited", Breach::Swap},
    {"cannot be factored, because it is not known to be associative", Breach::Regroup},
    {"reads it outside that loop", Breach::StrayReader},
    {"it is computed outside that loop", Breach::ShortLife},
    {"it is stored outside that loop", Breach::ShortLife},
    {"it would apply the update to some points twice", Breach::Repeat},
    {"it would visit points outside the RDom", Breach::Repeat},
    {"its tail would overwrite points of the next piece", Breach::Repeat},
    {"give fold_storage at least that", Breach::SmallFold},
    {"which the ring has left behind", Breach::SmallFold},
    {"one needs what the other computes", Breach::SharedLoops},
};

/// The plane through the point that an event stores and, if that is of the same grid, another.
Subject plane_through(const Played& played, EventId event, CellId other) {
    const Trace::Event& store = played.trace[event];
    const GridId id = played.trace.grid_of(store.cell);
    const Stage& stage = played.pipeline.stages[store.stage];
    Subject subject{stage.func, stage.number};
    const std::vector<int32_t> point = played.trace[id].point_of(store.cell);
    const std::vector<int32_t> second = played.trace.grid_of(other) == id ? played.trace[id].point_of(other) : point;
    for (int d = 0; d < std::ssize(point); d++) {
        subject.slices[d] = point[d];
        if (d > 1 && point[d] != second[d]) {
            subject.across = point[0] == second[0] && point[1] != second[1] ? 1 : 0;
            subject.down = d;
        }
    }
    return subject;
}

/// Puts the ends of dependences on the panels.
class ArrowMaker {
public:
    ArrowMaker(const Played& played, const TracedDependence& told) : played_(played) {
        const CellId from = played.trace[told.earlier].cell;
        const CellId to = played.trace[told.later].cell;
        const Subject later = plane_through(played, told.later, from);
        // Turns that update one point are told apart by what else they read.
        if (from == to && told.earlier != told.later && later.number > 0) {
            add({.func = later.func, .number = later.number, .follows_reads = true});
        } else if (played.trace.grid_of(from) != played.trace.grid_of(to)) {
            add(plane_through(played, told.earlier, from));
        }
        add(later);
    }

    void draw(const TracedDependence& dependence, bool is_told) {
        constexpr size_t most_arrows = 600;
        for (const bool of_reads : {false, true}) {
            const auto from = end_of(dependence.earlier, of_reads);
            const auto to = end_of(dependence.later, of_reads);
            if (from && to && !(of_reads && from == to) && arrows.size() < most_arrows &&
                drawn_.emplace(*from, *to).second) {
                arrows.push_back({*from, *to, is_told});
            }
        }
    }

    std::vector<Subject> subjects;
    std::vector<OrderPanel> panels;
    std::vector<BrokenArrow> arrows;

private:
    void add(const Subject& subject) {
        if (std::optional<OrderPanel> panel = panel_of(played_, subject)) {
            subjects.push_back(subject);
            panels.push_back(std::move(*panel));
        }
    }

    /// The point that an event stores, or the first that it reads of a panel that follows reads.
    std::optional<BrokenArrow::End> end_of(EventId event, bool of_reads) const {
        std::vector<CellId> cells{played_.trace[event].cell};
        if (of_reads) {
            cells.clear();
            std::ranges::transform(played_.trace.reads_of(event), std::back_inserter(cells), &Trace::Read::cell);
        }
        for (int i = 0; i < std::ssize(panels); i++) {
            const auto cell = std::ranges::find_if(
                cells, [&](CellId one) { return one && played_.trace.grid_of(one) == panels[i].order.grid; });
            if (subjects[i].follows_reads == of_reads && cell != cells.end()) {
                return spot_of(i, *cell);
            }
        }
        return std::nullopt;
    }

    std::optional<BrokenArrow::End> spot_of(int panel, CellId cell) const {
        const VisitingOrder& order = panels[panel].order;
        const std::vector<int32_t> point = played_.trace[order.grid].point_of(cell);
        const auto offset = [&](int d, const Trace::Dimension& along) {
            return d < std::ssize(point) ? point[d] - along.min : 0;
        };
        if (!std::ranges::all_of(order.slices, [&](const auto& slice) { return point[slice.first] == slice.second; })) {
            return std::nullopt;
        }
        return BrokenArrow::End{panel, offset(subjects[panel].across, order.across),
                                offset(subjects[panel].down, order.down)};
    }

    const Played& played_;
    std::set<std::pair<BrokenArrow::End, BrokenArrow::End>> drawn_;
};

void mark_named_loops(const ScheduleCall& call, const Played& played, std::vector<SketchRow>& rows) {
    const LoopLevel* level = call.level();
    const bool has_loop = level && level->kind == LoopLevel::Kind::Loop;
    std::vector<VarId> named = has_loop ? std::vector{level->var.var} : std::vector<VarId>();
    for (const Directive& directive : call.directives) {
        std::ranges::copy(loops_named_by(directive), std::back_inserter(named));
    }
    for (SketchRow& row : rows) {
        row.is_changed = row.kind == SketchRow::Kind::Loop && row.func == (has_loop ? level->func : call.func) &&
                         std::ranges::any_of(named, [&](VarId var) { return played.name(var) == row.name; });
    }
}

void draw_broken(const Broken& broken, StepScene& scene) {
    ArrowMaker maker(broken.played, broken.told());
    maker.draw(broken.told(), true);
    if (broken.also_told) {
        maker.draw(*broken.also_told, true);
    }
    std::set<std::pair<EventId, EventId>> pairs;
    for (const TracedDependence& dependence : broken.dependences) {
        maker.draw(dependence, false);
        pairs.emplace(dependence.earlier, dependence.later);
    }
    // The loop that a placement names may be of a third stage.
    if (const LoopLevel* level = broken.blamed.level(); level && level->func) {
        maker.subjects.push_back({level->func});
    }
    scene.after = {std::move(maker.panels), sketch_of(broken.played, maker.subjects)};
    scene.arrows = std::move(maker.arrows);
    scene.story.sentence = broken.sentence;
    scene.story.counts.push_back({"dependences that it would break", std::ssize(pairs), std::ssize(pairs)});
}

} // namespace

Broken::Broken(const Refusal& refusal, const Played& staged)
    : culprit(refusal.culprit), blamed(refusal.blamed), played(staged), trace(staged.trace) {
    constexpr std::pair<Breach, void (*)(Broken&)> finders[] = {
        {Breach::Race, find_races},
        {Breach::Swap, find_swaps},
        {Breach::Regroup, find_regrouped},
        {Breach::Repeat, find_repeats},
        {Breach::SharedStorage, find_shared_stores},
        {Breach::StrayReader, find_stray_reads},
        {Breach::ShortLife, find_lost_values},
        {Breach::SmallFold, find_overwritten},
        {Breach::SharedLoops, find_early_reads},
    };
    for (const auto& [breach, find] : finders) {
        if (breach == refusal.breach) {
            find(*this);
        }
    }
}

bool Broken::collect(const std::function<bool(const TracedDependence&)>& is_broken) {
    for_each_dependence(trace, [&](const TracedDependence& dependence) {
        if (is_broken(dependence)) {
            dependences.push_back(dependence);
        }
    });
    std::ranges::stable_sort(dependences, {}, &TracedDependence::kind);
    return !dependences.empty();
}

TurnId Broken::turn_at(EventId event, const LoopLevel& level) const {
    return played.turn_around(event, [&](const Place& place) { return played.is_level(place, level); });
}

std::string Broken::bare_value(TurnId turn) const {
    return fmt::format("{} = {}", played.name(played.tree[trace[turn].loop].name), trace[turn].value);
}

Breach breach_in(std::string_view message) {
    const auto* row = std::ranges::find_if(
        refusing_words, [&](const auto& words) { return message.find(words.first) != std::string_view::npos; });
    return row == std::end(refusing_words) ? Breach::None : row->second;
}

Refusal classify_refusal(const std::vector<ScheduleCall>& calls, const Diagnostic& error) {
    const auto blamed =
        std::find_if(calls.rbegin(), calls.rend(), [&](const ScheduleCall& call) { return call.holds(error.span); });
    Refusal refusal{.culprit = calls.back(), .blamed = blamed == calls.rend() ? calls.back() : *blamed, .error = error};
    refusal.breach = breach_in(error.message);
    const ScheduleCall& culprit = refusal.culprit;
    if (refusal.breach == Breach::SharedStorage && culprit.has<Mark>()) {
        refusal.breach = Breach::Race;
    } else if (refusal.breach == Breach::Race && culprit.has<RFactor>()) {
        refusal.breach = Breach::Regroup;
    } else if (refusal.breach == Breach::Race && culprit.has<Reorder>() && !culprit.has<Mark>()) {
        refusal.breach = Breach::Swap;
    }
    return refusal;
}

std::vector<Partial> stagings_of(const Refusal& refusal, const Partial& illegal) {
    std::vector<Partial> stagings;
    Partial staging = illegal;
    switch (refusal.breach) {
    case Breach::None:
        break;
    case Breach::Race:
    case Breach::Swap:
    case Breach::Repeat:
        // The call's own splits are harmless, and make the loops whose turns are to be compared.
        staging.begun = refusal.culprit.origin;
        staging.begun_reorders = refusal.breach != Breach::Swap;
        stagings.push_back(staging);
        staging.begun_reorders = false;
        stagings.push_back(staging);
        break;
    default:
        staging.kept.erase(refusal.blamed.origin);
        if (refusal.breach == Breach::StrayReader) {
            staging.rooted.insert(refusal.blamed.origin);
        }
        stagings.push_back(staging);
    }
    stagings.push_back(illegal);
    stagings.back().kept.erase(refusal.culprit.origin);
    return stagings;
}

StepScene refused_scene(const Refusal& refusal, const Playback& before) {
    StepScene scene{.lowered = before.lowered, .story = {.refusal = refusal.error}};
    if (!refusal.staged) {
        scene.excuse = before.problem;
        return scene;
    }
    const Played played(*refusal.staged);
    const Broken broken(refusal, played);
    if (!broken.dependences.empty()) {
        draw_broken(broken, scene);
    } else {
        scene.after = frame_of(played, subjects_of(refusal.culprit, played));
        if (refusal.breach != Breach::None) {
            scene.story.notes.emplace_back("This run shows no dependence that it would break, but the compiler has to "
                                           "allow for all other sizes and inputs.");
        }
    }
    mark_named_loops(refusal.culprit, played, scene.after.rows);
    scene.before = scene.after;
    scene.excuse = scene.after.panels.empty() ? "The stage of this call stores nothing." : "";
    return scene;
}

} // namespace lw::walk
