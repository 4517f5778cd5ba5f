#include "app/window/links.h"

#include "engine/analysis/marks.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <set>

namespace lw {
namespace {

/// The place that shows what a directive did: the loop that it marked or made, or where it put a Func.
PlaceId place_made_by(OriginId origin, StageId stage, const LoopTree& tree) {
    for (PlaceId place{0}; place.index < tree.size(); place.index++) {
        if (tree[place].origin == origin && tree[place].stage == stage) {
            const bool is_drawn = tree[place].kind == PlaceKind::Loop || tree[place].kind == PlaceKind::Storage;
            return is_drawn ? place : PlaceId();
        }
    }
    return {};
}

void find_hosts_of_inlined(const LoweredResult& result, Roster& roster) {
    const std::vector<FuncId>& order = result.lowered->order;
    for (auto consumer = order.rbegin(); consumer != order.rend(); ++consumer) {
        for (const FuncId producer : producers_of(*result.pipeline, *consumer)) {
            std::vector<FuncId>& hosts = roster.funcs[producer].hosts;
            for (const FuncId host : roster.funcs[*consumer].hosts) {
                if (roster.funcs[producer].slot < 0 && std::ranges::count(hosts, host) == 0) {
                    hosts.push_back(host);
                }
            }
        }
    }
}

/// The expressions that a stage uses but that stand outside its definition, as in `Expr dx = ...`: the widest of each
/// line.
std::vector<Span> outlying_parts(const Stage& stage, const Ir& ir, const Sources& sources) {
    const Span definition = ir.span(stage.origin);
    std::map<std::pair<FileId, int>, Span> by_line;
    for_each_node(stage.values, [&](Expr node) {
        const Span span = ir.span(node->origin);
        const bool is_inside =
            span.file == definition.file && span.begin >= definition.begin && span.end <= definition.end;
        if (span && !node->args.empty() && !is_inside) {
            Span& widest = by_line[{span.file, sources[span.file].position(span.begin).line}];
            widest = span.end - span.begin > widest.end - widest.begin ? span : widest;
        }
    });
    std::vector<Span> parts;
    parts.reserve(by_line.size());
    for (const auto& [line, span] : by_line) {
        parts.push_back(span);
    }
    return parts;
}

} // namespace

Roster roster_of(const LoweredResult& result) {
    const Pipeline& pipeline = *result.pipeline;
    Roster roster;
    for (const Func& func : pipeline.funcs) {
        roster.funcs.add({func.name});
    }
    for (StageId stage{0}; stage.index < pipeline.stages.size(); stage.index++) {
        roster.stages.add({pipeline.name_of(stage), pipeline.stages[stage].func});
    }
    std::set<FuncId> with_loops;
    for (const Place& place : result.lowered->tree) {
        const std::string loop = place.kind == PlaceKind::Loop ? (*pipeline.ir)[place.name].name : "";
        roster.places.add(
            {fmt::format("{} {}", static_cast<int>(place.kind), loop), definition_of(pipeline, place.stage)});
        with_loops.insert(place.func);
    }
    int slot = 0;
    for (const FuncId func : result.lowered->order) {
        if (with_loops.contains(func)) {
            roster.funcs[func].slot = slot++;
            roster.funcs[func].hosts = {func};
        }
    }
    find_hosts_of_inlined(result, roster);
    return roster;
}

SourceLinks source_links_of(const LoweredResult& result) {
    const Pipeline& pipeline = *result.pipeline;
    SourceLinks links;
    for (FuncId func{0}; func.index < pipeline.funcs.size(); func.index++) {
        for (const Span span : pipeline.funcs[func].mentions) {
            links.mentions.push_back({.func = func, .span = span});
        }
    }
    for (StageId id{0}; id.index < pipeline.stages.size(); id.index++) {
        const Stage& stage = pipeline.stages[id];
        if (stage.general) {
            continue;
        }
        links.statements.push_back({.func = stage.func, .stage = id, .span = pipeline.ir->span(stage.origin)});
        for (const Span span : outlying_parts(stage, *pipeline.ir, *result.sources)) {
            links.statements.push_back({.func = stage.func, .stage = id, .span = span});
        }
    }
    for (const Directive& directive : pipeline.directives) {
        links.statements.push_back({.func = pipeline.stages[directive.stage].func,
                                    .stage = definition_of(pipeline, directive.stage),
                                    .place = place_made_by(directive.origin, directive.stage, result.lowered->tree),
                                    .span = pipeline.ir->span(directive.origin)});
    }
    return links;
}

assist::Facts facts_for(assist::Facts own, const LoweredResult& result, const std::vector<FileId>& files) {
    std::map<std::string, std::vector<std::string>> spellings;
    for (const Func& func : result.pipeline->funcs) {
        for (const Span mention : func.mentions) {
            if (std::ranges::count(files, mention.file) > 0) {
                const std::string words =
                    (*result.sources)[mention.file].text().substr(mention.begin, mention.end - mention.begin);
                spellings[func.name].push_back(words.substr(0, words.find('[')));
            }
        }
    }
    for (assist::FuncFacts& func : own) {
        func.spellings = spellings[func.name];
    }
    return own;
}

std::vector<LineHeat> line_heat_of(const Profile& profile) {
    std::vector<LineHeat> heat;
    heat.reserve(profile.lines.size());
    for (const Profile::SourceLine& line : profile.lines) {
        heat.push_back({line.line, profile.share(line.time.ms), line.time.ms, line.file});
    }
    return heat;
}

} // namespace lw
