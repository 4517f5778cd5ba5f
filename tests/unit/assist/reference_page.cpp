#include "tests/unit/assist/reference_page.h"

#include "engine/front/assist/catalogue.h"
#include "engine/front/assist/tokens.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace lw::assist {
namespace {

constexpr std::string_view preface = R"(# Reference

Every name that a document can use without declaring it, and those that it cannot. [The language](language.md) and
[schedules](schedules.md) explain how they work together. The editor shows the same help as you type.

A parameter with `=` may be left out, `...` stands for any number of arguments, and `T` is the template's argument.

This page is made from the table of the API in `engine/front/library`, and a test fails when the two differ. To write
it again, run `LOOPWRIGHT_REWRITE=1 build/tests/assist_tests`. Another test holds the table against all public names of
Halide 21's `Halide.h`, which `tests/halide/list_names.py` lists.
)";

/// A row goes to the first section that takes it.
struct Section {
    std::string_view title;
    /// `Halide` stands for the namespace, and takes the type of each other owner with it.
    std::string_view owners;
    /// If there are any, only these.
    std::string_view names;
    bool only_directives = false;
};

constexpr Section sections[] = {
    {"Directives for the loops of a Func or an update", "Stage", "", true},
    {"Directives for a whole Func", "Func", "", true},
    {"Levels and strategies", "LoopLevel TailStrategy MemoryType Partition LoopAlignStrategy PrefetchBoundStrategy "
                              "EvictionKey DeviceAPI"},
    {"Looking inside Funcs and Exprs", "Internal Function"},
    {"Funcs", "Func Stage FuncRef FuncTupleElementRef Pipeline"},
    {"Variables and domains", "Var RVar VarOrRVar RDom Range Region"},
    {"Variables and domains", "Halide", "_ _0 _1 _2 _3 _4 _5 _6 _7 _8 _9"},
    {"Expressions and Tuples", "Expr Tuple"},
    {"Reductions", "Halide", "sum saturating_sum product minimum maximum argmin argmax"},
    {"Boundary conditions", "BoundaryConditions"},
    {"Types and casts", "Type ConciseCasts"},
    {"Types and casts", "Halide",
     "Int UInt Float Bool BFloat Handle type_of halide_type_of cast saturating_cast reinterpret"},
    {"Mathematics", "Halide",
     "abs absd floor ceil round trunc fract sqrt hypot exp log pow erf sin cos tan asin acos atan atan2 sinh cosh tanh "
     "asinh acosh atanh fast_exp fast_log fast_pow fast_sin fast_cos fast_inverse fast_inverse_sqrt is_nan is_inf "
     "is_finite lerp random_float random_int random_uint"},
    {"Integer arithmetic", "Halide",
     "popcount count_leading_zeros count_trailing_zeros div_round_to_zero mod_round_to_zero widening_add widening_sub "
     "widening_mul widen_right_add widen_right_sub widen_right_mul widening_shift_left widening_shift_right "
     "rounding_shift_left rounding_shift_right saturating_add saturating_sub halving_add rounding_halving_add "
     "halving_sub mul_shift_right rounding_mul_shift_right extract_bits concat_bits fast_integer_divide "
     "fast_integer_modulo fast_integer_divide_round_to_zero"},
    {"Targets", "Target"},
    {"Targets", "Halide",
     "get_host_target get_target_from_environment get_jit_target_from_environment target_arch_is target_os_is "
     "target_has_feature target_bits target_natural_vector_size target_feature_for_device_api "
     "get_default_device_api_for_target host_supports_target_device"},
    {"Types and casts", "Halide",
     "halide_type_int halide_type_uint halide_type_float halide_type_bfloat halide_type_handle"},
    {"Choosing, checking and the other functions", "Halide"},
    {"Generators", "Generator GeneratorContext GeneratorParam Input GeneratorInput Output GeneratorOutput InputBuffer "
                   "InputScalar Port PortArray"},
    {"Buffers in host code", "Buffer Buffer::Dimension Realization"},
    {"Inputs and shapes", ""},
};

std::string_view owner_word(std::string_view owner) {
    return owner.empty() ? "Halide" : owner;
}

/// Some owners are only the table's way to share rows among types.
std::string_view public_name(std::string_view owner) {
    constexpr std::pair<std::string_view, std::string_view> names[] = {{"InputBuffer", "Input<Buffer<T>>"},
                                                                       {"InputScalar", "Input<T>"},
                                                                       {"Port", "Input|Output"},
                                                                       {"PortArray", "Input|Output<T[]>"},
                                                                       {"limits", "numeric_limits"},
                                                                       {"sequence", "vector|array|map|set"},
                                                                       {"keyed", "map|set"}};
    const auto* found = std::ranges::find(names, owner, &std::pair<std::string_view, std::string_view>::first);
    return found != std::end(names) ? found->second : owner_word(owner);
}

/// A type belongs with its members.
std::string_view subject_of(const ApiEntry* row) {
    return row->make_type && row->owner.empty() ? row->name : owner_word(row->owner);
}

constexpr std::string_view older_section = "Older spellings";

std::string_view section_of(const ApiEntry& row) {
    if (row.help.find("older ") != std::string_view::npos) {
        return older_section;
    }
    const std::string_view owner = subject_of(&row);
    for (const Section& section : sections) {
        if ((section.owners.empty() || is_listed(owner, section.owners)) &&
            (section.names.empty() || is_listed(row.name, section.names)) &&
            (!section.only_directives || is_directive(row))) {
            return section.title;
        }
    }
    return {};
}

/// The owners of the standard library have no capital, but for C's.
bool is_standard(std::string_view owner) {
    return owner == "C" || (!owner.empty() && owner[0] >= 'a');
}

/// In a table, Markdown takes any bar for the end of a cell, and outside backquotes angle brackets for a tag.
std::string cell(std::string_view text) {
    std::string escaped;
    bool is_code = false;
    for (const char c : text) {
        is_code = is_code != (c == '`');
        escaped += c == '|' || (!is_code && (c == '<' || c == '*')) ? "\\" : "";
        escaped += c;
    }
    return escaped;
}

std::string spelling_of(const ApiEntry& row) {
    Usage usage = usage_of(row);
    if (row.owner == row.name) {
        usage.head = public_name(row.owner);
    } else if (!row.owner.empty() && !is_directive(row)) {
        usage.head = fmt::format("{}::{}", public_name(row.owner), usage.head);
    }
    return "`" + usage.text() + "`";
}

/// Brings the rows of each type together, the type and its constructors first.
Rows by_subject(Rows rows) {
    std::map<std::string_view, size_t> ranks;
    for (const ApiEntry* row : rows) {
        ranks.emplace(subject_of(row), ranks.size());
    }
    std::ranges::stable_sort(rows, {}, [&](const ApiEntry* row) {
        return std::tuple(ranks.at(subject_of(row)), !row->make_type, row->name != row->owner);
    });
    return rows;
}

/// Neighbours with the same help share a line.
std::string table_of(const Rows& rows) {
    std::string text = "| Name | Meaning |\n|---|---|\n";
    for (size_t first = 0, end = 0; first < rows.size(); first = end) {
        std::string names;
        for (; end < rows.size() && rows[end]->help == rows[first]->help; end++) {
            const std::string_view gap = end == first ? "" : is_called(*rows[end]) ? "<br>" : ", ";
            names += std::string(gap) + cell(spelling_of(*rows[end]));
        }
        text += fmt::format("| {} | {} |\n", names, cell(rows[first]->help));
    }
    return text;
}

/// Each owner with its names, in the order in which they first come.
class NameLists {
public:
    void add(std::string_view owner, std::string_view name) {
        auto found = std::ranges::find(lists_, owner, &List::first);
        found = found != lists_.end() ? found : lists_.insert(found, {owner, {}});
        if (std::ranges::count(found->second, name) == 0) {
            found->second.emplace_back(name);
        }
    }

    std::string table() const {
        std::string text = "| In | Names |\n|---|---|\n";
        for (const auto& [owner, names] : lists_) {
            std::string list;
            for (const std::string_view name : names) {
                list += fmt::format("{}`{}`", list.empty() ? "" : ", ", name);
            }
            const std::string place = owner == "C" ? "The C library" : fmt::format("`{}`", public_name(owner));
            text += fmt::format("| {} | {} |\n", cell(place), cell(list));
        }
        return text;
    }

private:
    using List = std::pair<std::string_view, std::vector<std::string>>;
    std::vector<List> lists_;
};

NameLists written_in_cpp() {
    NameLists lists;
    for (const std::string_view owner : {"", "Internal", "Tools"}) {
        for (const std::string& name : names_in(owner)) {
            if (!front::find_api({&owner, 1}, name)->source.empty()) {
                lists.add(owner, name);
            }
        }
    }
    return lists;
}

/// Not if a row overrides its refusal, nor if its whole class is refused.
bool is_refused_itself(std::string_view owner, std::string_view name) {
    const Owners owners = owner == "Func" ? Owners{"Func", "Stage"} : Owners{owner};
    const front::ApiName* whole = front::find_api(Owners{""}, owner);
    return !front::find_api(owners, name)->is_supported() &&
           (!whole ||
            (whole->is_supported() && whole->source.find(fmt::format(" {}", name)) == std::string_view::npos));
}

std::string unsupported_part(const Rows& refusals) {
    std::vector<std::pair<std::string_view, NameLists>> by_reason(1);
    for (const front::MissingNames& row : front::missing_api()) {
        auto group = std::ranges::find(by_reason, row.reason, &decltype(by_reason)::value_type::first);
        group = group != by_reason.end() ? group : by_reason.insert(group, {row.reason, {}});
        for (const std::string_view name : pieces_of(row.names, " ")) {
            if (is_refused_itself(row.owner, name)) {
                group->second.add(row.owner, name);
            }
        }
    }
    std::string text =
        "Each of these gives an error that names it, but only where it is executed: a branch that is not "
        "taken may use them. The members of a class go with it.\n\n" +
        (refusals.empty() ? "" : table_of(refusals) + "\n");
    for (const auto& [reason, lists] : by_reason) {
        text += (reason.empty() ? "" : fmt::format("\nThe error adds: \"{}\".\n\n", reason)) + lists.table();
    }
    return text;
}

std::string link_to(std::string_view title) {
    std::string anchor;
    for (const char c : title) {
        anchor += c == ' '                            ? "-"
                  : c == ',' || c == '+' || c == '\'' ? ""
                                                      : std::string(1, static_cast<char>(std::tolower(c)));
    }
    return fmt::format("- [{}](#{})\n", title, anchor);
}

} // namespace

std::string reference_page() {
    std::map<std::string_view, Rows> by_section;
    std::set<std::string_view> standard_owners;
    Rows refusals;
    for (const ApiEntry* row : front::api_rows()) {
        if (only_refuses(*row)) {
            refusals.push_back(row);
        } else if (is_standard(row->owner)) {
            standard_owners.insert(row->owner);
        } else if (!row->help.empty()) {
            by_section[section_of(*row)].push_back(row);
        }
    }
    NameLists standard;
    for (const std::string_view owner : standard_owners) {
        for (const std::string& name : names_in(owner)) {
            standard.add(owner, name);
        }
    }
    std::string contents;
    std::string body;
    const auto add = [&](std::string_view title, const std::string& text) {
        contents += link_to(title);
        body += fmt::format("\n## {}\n\n{}", title, text);
    };
    for (const Section& section : sections) {
        if (const auto rows = by_section.extract(section.title)) {
            add(section.title, table_of(by_subject(rows.mapped())));
        }
    }
    add(older_section,
        "Each gets a notice that gives today's form.\n\n" + table_of(by_subject(by_section[older_section])));
    add("Plain C++ of Halide's", "These are classes and functions as in Halide.\n\n" + written_in_cpp().table());
    add("The standard library", "These mean what they mean in C++.\n\n" + standard.table());
    add("Not supported", unsupported_part(refusals));
    return fmt::format("{}\n{}{}", preface, contents, body);
}

} // namespace lw::assist
