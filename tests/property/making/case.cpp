#include "tests/property/making/case.h"

#include "tests/property/making/model.h"

#include <algorithm>
#include <sstream>

namespace lw::property {
namespace {

constexpr std::string_view target_mark = "// target: ";

bool is_word_character(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// Declares those of the names `prefix`0, `prefix`1 and so on that the text uses.
std::string declare_used(const std::string& type, const std::string& prefix, const std::string& text) {
    std::vector<std::string> used;
    for (int i = 0; i < most_names; i++) {
        if (const std::string name = prefix + std::to_string(i); find_word(text, name) != std::string::npos) {
            used.push_back(fmt::format("{0}(\"{0}\")", name));
        }
    }
    return used.empty() ? "" : fmt::format("{} {};\n", type, fmt::join(used, ", "));
}

Trial random_trial(Dice& dice, bool is_odd) {
    Trial trial;
    for (const int d : {0, 1}) {
        trial.min[d] = dice.percent(40) ? 0 : dice.between(-9, 9);
        trial.extent[d] = dice.percent(15) ? dice.between(1, 3) : dice.between(4, d == 0 ? 19 : 13);
    }
    trial.p = dice.between(1, 3);
    trial.k = 2 * dice.between(1, 3) - (is_odd ? 1 : 0);
    trial.flag = dice.between(0, 1);
    return trial;
}

std::vector<Feature> list_features() {
    std::vector<Feature> list;
    std::istringstream methods(
        "split tile fuse reorder rename serial parallel vectorize unroll partition compute_root compute_at "
        "compute_inline store_root store_at hoist_storage hoist_storage_root store_in reorder_storage align_storage "
        "bound_storage fold_storage bound bound_extent align_bounds align_extent in clone_in rfactor atomic "
        "allow_race_conditions compute_with specialize specialize_fail prefetch async ring_buffer memoize");
    for (std::string name; methods >> name;) {
        list.push_back({name, "." + name + "("});
    }
    std::istringstream arguments("GuardWithIf RoundUp ShiftInwards Predicate PredicateLoads PredicateStores "
                                 "RoundUpAndBlend ShiftInwardsAndBlend");
    for (std::string name; arguments >> name;) {
        list.push_back({name, "TailStrategy::" + name + ")"});
    }
    list.insert(list.end(), {{"run_time_factor", ", k, Tail"},
                             {"outermost", "Var::outermost"},
                             {"never_partition", ".never_partition"},
                             {"always_partition", ".always_partition"},
                             {"LoopAlignStrategy", "LoopAlignStrategy::"},
                             {"PrefetchBoundStrategy", "PrefetchBoundStrategy::"},
                             {"careless", "// careless"},
                             {"outputs", "Pipeline({"}});
    std::istringstream calls("Tuple where undef require scatter sum maximum repeat_edge repeat_image mirror_image "
                             "mirror_interior constant_exterior");
    for (std::string name; calls >> name;) {
        list.push_back({name, name + (name == "undef" ? "<" : "(")});
    }
    for (const std::string name : {"gpu_blocks", "gpu_threads", "gpu_lanes", "gpu_tile", "gpu", "gpu_single_thread"}) {
        list.push_back({name, "." + name + "(", true});
    }
    list.insert(list.end(), {{"GPUShared", "MemoryType::GPUShared", true},
                             {"in_a_block", "// in a block", true},
                             {"in_a_thread", "// in a thread", true},
                             {"between_threads", "// between threads", true},
                             {"in_a_host_loop", "// in a host loop", true}});
    return list;
}

bool uses_any(const Case& test, const std::vector<std::string>& names) {
    const std::string source = names.empty() ? "" : source_of(test);
    return std::ranges::any_of(features(), [&](const Feature& feature) {
        return std::ranges::count(names, feature.name) > 0 && source.find(feature.mark) != std::string::npos;
    });
}

} // namespace

size_t find_word(const std::string& text, const std::string& name, size_t from) {
    for (size_t at = text.find(name, from); at != std::string::npos; at = text.find(name, at + 1)) {
        if ((at == 0 || !is_word_character(text[at - 1])) && !is_word_character(text[at + name.size()])) {
            return at;
        }
    }
    return std::string::npos;
}

std::string statements_of(const Case& test) {
    std::string body;
    for (const Line& line : test.lines) {
        body += line.text + "\n";
    }
    return "Param<int> p(\"p\", 1), k(\"k\", 2);\nParam<bool> flag(\"flag\", false);\nVar x(\"x\"), y(\"y\"), "
           "c(\"c\");\n" +
           declare_used("Var", "a", body) + declare_used("Var", "u", body) + declare_used("RVar", "q", body) + body;
}

std::string source_of(const Case& test) {
    const std::string target = test.cpu + (test.is_for_gpu ? "-vulkan" : "");
    std::string text = target == "host" ? "" : fmt::format("{}{}\n", target_mark, target);
    for (const Trial& trial : test.trials) {
        text += fmt::format("// trial: --extents {}:{},{}:{} p={} k={} flag={}\n", trial.min[0], trial.extent[0],
                            trial.min[1], trial.extent[1], trial.p, trial.k, trial.flag);
    }
    const std::string outputs = fmt::format("{}", fmt::join(test.outputs, ", "));
    return fmt::format("{}{}{}.compile_to_lowered_stmt(\"case.stmt\", {{in, img, p, k, flag}});\n", text,
                       statements_of(test), test.outputs.size() > 1 ? "Pipeline({" + outputs + "})" : outputs);
}

std::vector<Trial> trials_in(const std::string& source) {
    std::vector<Trial> trials;
    std::istringstream lines(source);
    for (std::string line; std::getline(lines, line);) {
        Trial t;
        if (std::sscanf(line.c_str(), "// trial: --extents %d:%d,%d:%d p=%d k=%d flag=%d", t.min.data(),
                        t.extent.data(), &t.min[1], &t.extent[1], &t.p, &t.k, &t.flag) == 7) {
            trials.push_back(t);
        }
    }
    return trials;
}

std::string target_in(const std::string& source) {
    const size_t at = source.find(target_mark);
    const size_t first = at + target_mark.size();
    return at == std::string::npos ? "host" : source.substr(first, source.find('\n', first) - first);
}

const std::vector<Feature>& features() {
    static const std::vector<Feature> list = list_features();
    return list;
}

Case random_case(uint32_t seed, const Menu& menu) {
    Dice dice(seed);
    constexpr int most_attempts = 100'000;
    for (int attempt = 0; attempt < most_attempts; attempt++) {
        Model model{dice, static_cast<Leaning>(dice.weighted({30, 35, 15, 20}))};
        model.test.is_for_gpu = menu.is_for_gpu;
        model.test.cpu = menu.cpu;
        write_algorithm(model);
        if (menu.has_schedule) {
            write_schedule(model);
        }
        for (const bool is_odd : {false, true}) {
            model.test.trials.push_back(random_trial(dice, is_odd));
        }
        if (!uses_any(model.test, menu.without)) {
            return model.test;
        }
    }
    throw std::runtime_error("no case can be made without those features");
}

} // namespace lw::property
