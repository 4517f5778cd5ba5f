#include "engine/live/compare/explanation.h"

#include "engine/analysis/figures.h"
#include "engine/analysis/lowered_listing.h"
#include "engine/base/cancel.h"
#include "engine/live/advice/advise.h"
#include "engine/live/compare/directive_changes.h"
#include "engine/live/project/request_files.h"
#include "engine/live/readings/counts_of.h"
#include "engine/pipeline/pipeline.h"
#include "engine/target/registry.h"

#include <algorithm>
#include <filesystem>
#include <future>
#include <set>

namespace lw {
namespace {

using Item = Explanation::Item;
/// Labels with their values, in the order in which they are shown.
using Facts = std::vector<std::pair<std::string, std::string>>;

/// All that is known of one side.
struct Dossier {
    Dossier(const LoweredResult& of, const std::stop_token& stop)
        : version(of), pipeline(*of.pipeline), counts(counts_of(of)), advice(advise(of, {.stop = stop})) {}

    const Counts::Inlined* inlined(const std::string& name) const {
        const auto found = std::ranges::find(counts->inlined, name, &Counts::Inlined::name);
        return found != counts->inlined.end() ? &*found : nullptr;
    }

    const LoweredResult& version;
    const Pipeline& pipeline;
    std::shared_ptr<const Counts> counts;
    std::vector<Advice> advice;
};

double scattered_accesses(const Counts::Stage& stage) {
    double times = 0;
    for (const Counts::Access& access : stage.accesses) {
        times += access.pattern == Counts::Pattern::Scattered ? access.times : 0;
    }
    return times;
}

Facts work_facts(double points, double recomputation) {
    Facts facts{{"points computed", amount_text(points)}};
    if (recomputation > 0) {
        facts.emplace_back("computed over needed", ratio_text(recomputation));
    }
    return facts;
}

Facts stage_facts(const Dossier& side, StageId id, const std::string& name) {
    const Counts::Stage* stage = id ? side.counts->find(id) : nullptr;
    if (stage == nullptr) {
        const Counts::Inlined* inlined = side.inlined(name);
        return inlined != nullptr ? work_facts(inlined->points, inlined->recomputation()) : Facts{};
    }
    Facts facts = work_facts(stage->points, stage->recomputation());
    facts.insert(facts.end(), {{"operations", amount_text(stage->operations)},
                               {"lanes used", fmt::format("{:.3g}", stage->mean_lanes())},
                               {"gathers and scatters", amount_text(scattered_accesses(*stage))},
                               {"parallel tasks", amount_text(stage->parallel_tasks)},
                               {"parallel launches", amount_text(stage->parallel_launches)},
                               {"kernel launches", amount_text(stage->kernel_launches)},
                               {"working set", bytes_text(static_cast<int64_t>(stage->working_set))}});
    const auto storage = side.counts->storage.find(stage->func);
    if (storage != side.counts->storage.end() && side.pipeline.stages[id].number == 0) {
        facts.emplace_back("allocations", amount_text(storage->second.allocations));
        facts.emplace_back("peak memory", bytes_text(static_cast<int64_t>(storage->second.peak_bytes)));
    }
    return facts;
}

Facts settings_of(const LoweredResult& version) {
    Facts facts{{"target", short_string(*parse_target(version.target).target)}};
    for (const Parameters::GeneratorParam& param : version.parameters.generator_params) {
        facts.emplace_back(param.name, param.value);
    }
    return facts;
}

/// Those that both sides have, with other values.
std::vector<Explanation::Count> changed_facts(const Facts& before, const Facts& after) {
    std::vector<Explanation::Count> changed;
    for (const auto& [label, value] : after) {
        const auto earlier = std::ranges::find(before, label, &Facts::value_type::first);
        if (earlier != before.end() && earlier->second != value) {
            changed.push_back({label, earlier->second, value});
        }
    }
    return changed;
}

std::vector<Explanation::Count> changed_settings(const LoweredResult& before, const LoweredResult& after) {
    std::vector<Explanation::Count> changed = changed_facts(settings_of(before), settings_of(after));
    const std::string own = std::filesystem::path(after.request.path).filename();
    for (const DiffLine& line : diff_sources(before.request, after.request)) {
        if (line.kind == DiffLine::Kind::Heading && line.text != own) {
            changed.push_back({line.text, "as it was", "edited"});
        }
    }
    return changed;
}

std::string consumers_text(const Dossier& side, const Counts::Inlined& inlined) {
    std::vector<std::string> names;
    names.reserve(inlined.consumers.size());
    for (const StageId consumer : inlined.consumers) {
        names.push_back(side.pipeline.name_of(consumer));
    }
    return list_text(names);
}

std::string remark_on(const ComparedResult::Stage& stage, const Dossier& before, const Dossier& after) {
    if (stage.before && stage.after) {
        return {};
    }
    const Dossier& lacking = stage.after ? before : after;
    if (const Counts::Inlined* inlined = lacking.inlined(stage.name)) {
        return fmt::format("{} inlined into {}", stage.after ? "was" : "now", consumers_text(lacking, *inlined));
    }
    return stage.after ? "new" : "gone";
}

/// The stages whose directives bear on this one's time: what is inlined here, and what it is computed inside.
void add_neighbours(const Dossier& side, StageId stage, std::set<std::string>& inlined, std::set<std::string>& hosts) {
    if (!stage) {
        return;
    }
    for (const Counts::Inlined& func : side.counts->inlined) {
        if (std::ranges::count(func.consumers, stage) > 0) {
            inlined.insert(func.name);
        }
    }
    const LoopLevel& level = side.pipeline.funcs[side.pipeline.stages[stage].func].compute.level;
    if (level.kind == LoopLevel::Kind::Loop) {
        for (const StageId host : side.pipeline.funcs[level.func].stages) {
            hosts.insert(side.pipeline.name_of(host));
        }
    }
}

std::vector<Item> directives_of_row(const ComparedResult::Stage& stage, const Dossier& before, const Dossier& after) {
    std::vector<Item> items = directive_changes(before.version, after.version, stage.name);
    if (!stage.before || !stage.after) {
        return items;
    }
    std::set<std::string> inlined;
    std::set<std::string> hosts;
    add_neighbours(before, stage.before, inlined, hosts);
    add_neighbours(after, stage.after, inlined, hosts);
    for (const std::string& name : inlined) {
        // The rest of what changed there has a row of its own.
        std::ranges::copy_if(directive_changes(before.version, after.version, name, true), std::back_inserter(items),
                             [&](const Item& item) { return item.text.starts_with(name + ".compute_"); });
    }
    if (items.empty() && stage.change.verdict != TimeChange::Verdict::WithinNoise) {
        for (const std::string& name : hosts) {
            std::ranges::copy(directive_changes(before.version, after.version, name, true), std::back_inserter(items));
        }
    }
    return items;
}

void add_own_advice(const Dossier& side, const Dossier& other, StageId stage, bool added, std::vector<Item>& items) {
    if (!stage) {
        return;
    }
    const std::string name = side.pipeline.name_of(stage);
    for (const Advice& advice : side.advice) {
        const Counts::Inlined* inlined = side.inlined(advice.subject);
        const bool is_here = inlined != nullptr ? std::ranges::count(inlined->consumers, stage) > 0
                             : advice.stage     ? side.pipeline.name_of(advice.stage) == name
                                                : advice.subject == name;
        const bool is_shared = std::ranges::any_of(other.advice, [&](const Advice& theirs) {
            return theirs.kind == advice.kind && theirs.subject == advice.subject;
        });
        if (is_here && !is_shared) {
            items.push_back({added, fmt::format("{}: {}", title_of(advice.kind), advice.message), advice.span});
        }
    }
}

Explanation::Stage explain_stage(const ComparedResult::Stage& stage, const Dossier& before, const Dossier& after) {
    Explanation::Stage row{
        stage, remark_on(stage, before, after), directives_of_row(stage, before, after),
        changed_facts(stage_facts(before, stage.before, stage.name), stage_facts(after, stage.after, stage.name))};
    add_own_advice(before, after, stage.before, false, row.advice);
    add_own_advice(after, before, stage.after, true, row.advice);
    return row;
}

std::string lowered_text_of(const LoweredResult& version) {
    if (!version.listing.lines.empty()) {
        return to_text(version.listing);
    }
    Evaluator values = values_of(version);
    return to_text(list_lowered(*version.pipeline, *version.lowered, *version.sources, values));
}

} // namespace

Explanation explain_comparison(const ComparedResult& compared, const std::stop_token& stop) {
    std::future<Dossier> coming =
        std::async(std::launch::async, [&] { return Dossier(*compared.before.lowered, stop); });
    const Dossier after(*compared.after.lowered, stop);
    const Dossier before = coming.get();
    Explanation explanation{.settings = changed_settings(before.version, after.version)};
    for (const ComparedResult::Stage& stage : compared.stages) {
        throw_if_stopped(stop);
        explanation.stages.push_back(explain_stage(stage, before, after));
    }
    explanation.text = diff_sources(before.version.request, after.version.request);
    explanation.nest = diff_columns(to_text(before.version.nest), to_text(after.version.nest));
    throw_if_stopped(stop);
    explanation.lowered = diff_columns(lowered_text_of(before.version), lowered_text_of(after.version));
    return explanation;
}

} // namespace lw
