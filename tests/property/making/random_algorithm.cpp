// Values stay small enough that int32 never overflows and every float is a whole number, so results are exact.

#include "tests/property/making/model.h"

#include <algorithm>

namespace lw::property {
namespace {

using Words = std::vector<std::string>;

bool wraps(const std::string& type) {
    return type != "int" && type != "float";
}

std::string narrowed(const std::string& type, const std::string& value) {
    if (wraps(type)) {
        return fmt::format("cast<{}>({})", type, value);
    }
    return fmt::format("{}({}) % 251{}", type == "int" ? "" : "cast<float>(", value, type == "int" ? "" : ")");
}

std::string tuple_of(const Words& values) {
    return values.size() == 1 ? values[0] : fmt::format("Tuple({})", fmt::join(values, ", "));
}

class AlgorithmWriter {
public:
    explicit AlgorithmWriter(Model& model) : model_(model), dice_(model.dice) {}

    void write() {
        model_.say(dice_.fill("ImageParam in([UInt(8)|UInt(16)|Int(32)], 2, \"in\"), img(UInt(8), 2, \"img\");"));
        model_.say(dice_.fill("Func e = BoundaryConditions::[repeat_edge(img)|repeat_edge(img)|repeat_image(img)|"
                              "mirror_image(img)|mirror_interior(img)|constant_exterior(img, 7)];"));
        const int count = model_.leans(Leaning::Siblings) ? dice_.between(3, 5) : dice_.between(2, 4);
        for (int i = 0; i < count; i++) {
            define(i, i == count - 1);
        }
        for (FuncModel& func : model_.funcs) {
            func.is_output = unread_.contains(func.name) || (func.args.size() == 2 && dice_.percent(3));
            if (func.is_output) {
                model_.test.outputs.push_back(func.name);
            }
        }
    }

private:
    /// How a Func reads along one dimension, with `$` for its own Var there and `#` for another.
    std::string access_pattern() {
        const Words patterns = {"$ + [-2..2]",
                                "$",
                                "($ + [-2..2]) / [2|2|3]",
                                "2 * $ + [-1..2]",
                                "[0..5] - $",
                                "([0..4] - $) / 2",
                                "clamp($ + [-2..2], 1, 6)",
                                "[min|max]($ + [-2..2], [2..6])",
                                "($ + [-2..2]) % 5",
                                "# + [-1..1]",
                                "$ + #",
                                "[0..3]",
                                "$ [+|-] p + [-1..1]",
                                "$ + e(x, #) % 3",
                                "select($ < 3, $, $ + [1..3])",
                                "$ / 2 * 2 + [0..2]",
                                "$ + [-5..5]"};
        const int plain = model_.leans(Leaning::None) ? 30 : 60;
        const int down = downsamplings_ < 2 ? 6 : 0;
        const size_t choice = dice_.weighted({plain, 10, 7, down, 6, 2, 3, 2, 1, 2, 1, 1, 3, 1, 1, 1, 4});
        downsamplings_ += choice == 3 ? 1 : 0;
        return patterns[choice];
    }

    static std::string with_vars(const std::string& pattern, const std::string& own, const std::string& other) {
        std::string text;
        for (const char c : pattern) {
            text += c == '$' ? own : c == '#' ? other : std::string(1, c);
        }
        return text;
    }

    const FuncModel* func_named(const std::string& name) const {
        const auto found = std::ranges::find(model_.funcs, name, &FuncModel::name);
        return found == model_.funcs.end() ? nullptr : &*found;
    }

    /// An int32 from the source at these coordinates, which may hold choices for the dice.
    std::string read(StageModel& stage, const std::string& source, const std::string& at_x, const std::string& at_y,
                     const std::string& at_c = "[0..2]") {
        const FuncModel* func = func_named(source);
        Words coordinates = {at_x, at_y, at_c};
        coordinates.resize(func ? func->args.size() : 2);
        const bool is_tuple = func && func->types.size() > 1;
        const std::string call = dice_.fill(fmt::format("{}({})", source, fmt::join(coordinates, ", ")));
        stage.reads.insert(source);
        if (call.find(" e(") != std::string::npos) {
            stage.reads.insert("e");
        }
        unread_.erase(source);
        return fmt::format("cast<int>({}{})", call, is_tuple ? fmt::format("[{}]", dice_.between(0, 1)) : "");
    }

    Words sources_for(int index, bool is_last) {
        const std::string input = dice_.fill("[in|e]");
        const bool has_sibling = model_.leans(Leaning::Siblings) && !is_last && dice_.percent(75);
        Words sources;
        if (has_sibling && index > 0) {
            sources = last_sources_;
        } else if (index > 0) {
            sources = {model_.funcs.back().name};
        } else if (dice_.percent(88)) {
            sources = {input};
        }
        if (index > 1 && !has_sibling && dice_.percent(35)) {
            sources.push_back(model_.funcs[dice_.below(index - 1)].name);
        } else if (index > 0 && dice_.percent(10)) {
            sources.push_back(input);
        }
        if (is_last && dice_.percent(85)) {
            sources.insert(sources.end(), unread_.begin(), unread_.end());
        }
        std::ranges::sort(sources);
        sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
        return last_sources_ = sources;
    }

    /// Each begins with " + ".
    Words terms_for(const FuncModel& func, StageModel& stage, const Words& sources) {
        const std::string second = func.args.size() > 1 ? "y" : "x";
        const std::string third = func.args.size() > 2 ? "[c|c|2 - c]" : "[0..2]";
        Words terms;
        for (const std::string& source : sources) {
            const std::string at_x = with_vars(access_pattern(), "x", second);
            const std::string at_y = with_vars(access_pattern(), second, "x");
            for (int tap = dice_.between(1, sources.size() > 1 ? 2 : 3); tap > 0; tap--) {
                terms.push_back(
                    fmt::format(" + {} * {}", read(stage, source, at_x, at_y, third), terms.size() * 2 + 1));
            }
        }
        if (!sources.empty() && dice_.percent(7)) {
            const std::string s = fmt::format("s{}", model_.funcs.size());
            model_.say(dice_.fill(fmt::format("RDom {}([-1..0], [2..4]);", s)));
            const std::string value = read(stage, sources[0], "x + " + s, second);
            stage.reduced = sources[0];
            terms.push_back(fmt::format(" + {}({})", dice_.fill("[sum|sum|maximum]"), value));
        }
        if (!terms.empty() && dice_.percent(15)) {
            // A producer that a condition rules out may be skipped.
            const std::string condition = dice_.fill(fmt::format("[flag|!flag|p > 1|x > 3|{} % 2 == 0]", second));
            for (std::string& term : terms) {
                term = fmt::format(" + select({}, 0{}, 7)", condition, term);
            }
        }
        if (dice_.percent(12)) {
            terms.push_back(dice_.fill(" + [p|select(flag, x, 9)|select(x % 3 == 1, 5, p)|require(p > 0, x)]"));
        }
        return terms;
    }

    void define(int index, bool is_last) {
        FuncModel func{fmt::format("f{}", index), {"x", "y", "c"}};
        func.args.resize(1 + dice_.weighted({is_last ? 0 : 4, 88, 8}));
        for (int i = dice_.percent(12) ? 2 : 1; i > 0; i--) {
            func.types.push_back(dice_.fill("[int|int|uint8_t|uint16_t|uint16_t|int16_t|float]"));
        }
        StageModel stage{func.name};
        for (const std::string& arg : func.args) {
            stage.loops.push_back({arg, arg});
        }
        const Words sources = sources_for(index, is_last);
        const Words terms = terms_for(func, stage, sources);
        Words sums(func.types.size(), func.args.size() > 2   ? "x + y * 7 + c"
                                      : func.args.size() > 1 ? "x + y * 7"
                                                             : "x");
        for (size_t i = 0; i < terms.size(); i++) {
            sums[i % sums.size()] += terms[i];
        }
        std::ranges::transform(func.types, sums, sums.begin(), narrowed);
        model_.say(
            fmt::format("Func {0}(\"{0}\"); {0}({1}) = {2};", func.name, fmt::join(func.args, ", "), tuple_of(sums)),
            terms);
        func.stages.push_back(stage);
        const int chance = model_.leans(Leaning::Reductions) ? 65 : model_.leans(Leaning::Sliding) ? 24 : 25;
        while (func.stages.size() < 3 && dice_.percent(func.stages.size() == 1 ? chance : 20)) {
            add_update(func, sources.empty() ? "" : dice_.one_of(sources));
        }
        unread_.insert(func.name);
        model_.funcs.push_back(func);
    }

    /// An update while it is being written.
    struct Update {
        const FuncModel& func;
        StageModel stage;
        std::string source;
        std::string r;
        /// Where it stores.
        Words args;

        std::string at(const Words& coordinates) const {
            return fmt::format("{}({})", func.name, fmt::join(coordinates, ", "));
        }
        std::string element(const Words& coordinates, size_t index) const {
            return at(coordinates) + (func.types.size() > 1 ? fmt::format("[{}]", index) : "");
        }
        std::string y() const { return args.size() > 1 ? args[1] : "1"; }
    };

    /// Gives the Update's RDom this many dimensions, the first with this range.
    void declare_domain(Update& update, int dimensions, int first, int extent, bool ordered) {
        std::string ranges;
        for (int d = 0; d < dimensions; d++) {
            const bool varies = ordered && dice_.percent(10);
            ranges += fmt::format("{}{}, {}", d > 0 ? ", " : "", first, varies ? "p + 1" : std::to_string(extent));
            update.stage.loops.push_back({.name = update.r + (d == 0 ? ".x" : ".y"),
                                          .is_rvar = true,
                                          .ordered = ordered,
                                          .extent = varies ? 0 : extent});
            first = dice_.between(-1, 1);
            extent = dice_.between(2, 3);
        }
        model_.say(fmt::format("RDom {0}({1}, \"{0}\");", update.r, ranges));
    }

    void restrict_domain(Update& update, bool has_two) {
        if (!dice_.percent(25)) {
            return;
        }
        const std::string other = has_two ? update.r + ".y" : "p";
        const bool is_pure = update.args[0] == "x";
        std::string condition = dice_.fill(
            with_vars("[$ + # < 4|$ >= #|$ != 1|$ % 2 == 0|$ * $ + # * # <= 9|$ > 0]", update.r + ".x", other));
        if (is_pure && dice_.percent(30)) {
            condition = dice_.fill(with_vars("[$ < x|$ + x <= 8|($ + x) % 3 != 0]", update.r + ".x", ""));
        } else if (!update.source.empty() && dice_.percent(20)) {
            condition = read(update.stage, update.source, update.r + ".x", other) + " % 3 != 0";
        }
        model_.say(fmt::format("{}.where({});", update.r, condition));
    }

    std::string sample(Update& update, const std::string& at_x, const std::string& at_y) {
        return update.source.empty() ? dice_.fill(fmt::format("(({}) * 5 + ({}) * 3)", at_x, at_y))
                                     : read(update.stage, update.source, at_x, at_y);
    }

    /// Combines each element with a value, by an associative and commutative operator.
    Words accumulate(Update& update, const std::string& value) {
        update.stage.associative = update.stage.commutative = true;
        Words values;
        for (size_t i = 0; i < update.func.types.size(); i++) {
            const std::string form = dice_.fill("[$ + #|$ + #|$ + #|$ + #|min($, #)|max($, #)]");
            values.push_back(with_vars(form, update.element(update.args, i), narrowed(update.func.types[i], value)));
        }
        return values;
    }

    /// Mixes a value into what lies at `from`, so that order and repetition show. A Tuple's elements change places.
    static Words mix(const Update& update, const Words& from, const std::string& value) {
        const Words& types = update.func.types;
        Words values;
        for (size_t i = 0; i < types.size(); i++) {
            const std::string old = update.element(from, types.size() - 1 - i);
            values.push_back(narrowed(types[i], fmt::format("cast<int>({}) * 3 + {}", old, i == 0 ? value : "1")));
        }
        return values;
    }

    Words reduce_window(Update& update, bool associative) {
        const bool has_two = dice_.percent(40);
        const int first = dice_.between(-2, 1);
        declare_domain(update, has_two ? 2 : 1, first, dice_.between(2, has_two ? 4 : 9), true);
        restrict_domain(update, has_two);
        const bool along_y = !has_two && dice_.percent(40);
        const std::string rx = fmt::format(" [+|+|-] {}.x", update.r);
        const std::string ry = has_two ? fmt::format(" + {}.y", update.r) : "";
        const std::string value = sample(update, along_y ? "x" : "x" + rx, update.y() + (along_y ? rx : ry));
        return associative ? accumulate(update, fmt::format("{} + {}.x", value, update.r))
                           : mix(update, update.args, value);
    }

    Words scan(Update& update) {
        const int first = dice_.between(0, 2);
        declare_domain(update, 1, first, dice_.between(2, 7), true);
        const size_t d = dice_.below(std::min<size_t>(update.args.size(), 2));
        const bool forward = dice_.percent(70);
        update.args[d] = fmt::format("{}{}.x", forward ? "" : "7 - ", update.r);
        restrict_domain(update, false);
        Words before = update.args;
        before[d] += forward ? " - 1" : " + 1";
        return mix(update, before, sample(update, update.args[0], update.y()));
    }

    Words histogram(Update& update) {
        const bool has_two = dice_.percent(60);
        declare_domain(update, has_two ? 2 : 1, 0, dice_.between(3, 9), true);
        const std::string rx = update.r + ".x";
        if (has_two && update.args.size() > 1 && dice_.percent(40)) {
            update.args[1] = fmt::format("({} + {}.y) % 3", rx, update.r);
        }
        const std::string key = sample(update, rx, has_two ? update.r + ".y" : update.y());
        update.args[0] = dice_.fill(dice_.percent(70) ? key + " % [3..6]" : "clamp(" + key + " % 9, 1, 5)");
        restrict_domain(update, has_two);
        return accumulate(update, rx + " + 1");
    }

    /// Each turn has a point of its own, which Halide can see only if it is not `shuffled`.
    Words own_points(Update& update, bool shuffled) {
        const int extent = dice_.between(4, 7);
        declare_domain(update, 1, 0, extent, false);
        update.stage.race_free = update.stage.loops[0].ordered = shuffled;
        update.args[0] = fmt::format(fmt::runtime(shuffled ? "({}.x * 3) % 7" : "{}.x"), update.r);
        restrict_domain(update, false);
        return mix(update, update.args, sample(update, update.r + ".x", update.y()));
    }

    Words one_row(Update& update) {
        const size_t d = dice_.below(update.args.size());
        Words from = update.args;
        update.args[d] = dice_.fill("[0..2]");
        from[d] = dice_.fill("[0..2]");
        return mix(update, from, sample(update, update.args[0], update.y()));
    }

    Words sometimes(Update& update) {
        Words values = mix(update, update.args, sample(update, "x + [-1..1]", update.y()));
        const std::string condition = dice_.fill(fmt::format("[x % 3 == 0|x > 4|x + {} < 7|flag]", update.y()));
        for (size_t i = 0; i < values.size(); i++) {
            values[i] = fmt::format("select({}, {}, undef<{}>())", condition, values[i], update.func.types[i]);
        }
        return values;
    }

    Words exchange(Update& update) {
        declare_domain(update, 1, 0, dice_.between(2, 4), true);
        Words from = update.args;
        update.args[0] = fmt::format("scatter({0}.x, {0}.x + 2)", update.r);
        from[0] = fmt::format("gather({0}.x + 2, {0}.x)", update.r);
        return mix(update, from, "1");
    }

    Words values_of(Update& update) {
        const int associative = model_.leans(Leaning::Reductions) ? 2 : 1;
        switch (dice_.weighted({24 * associative, 8, 10, 10 * associative, 5, 12, 14, 5, 6, 5})) {
        case 0:
            return reduce_window(update, true);
        case 1:
            return reduce_window(update, false);
        case 2:
            return scan(update);
        case 3:
            return histogram(update);
        case 4:
            return own_points(update, false);
        case 5:
            return own_points(update, true);
        case 6:
            return mix(update, update.args, sample(update, "x + [-1..1]", update.y() + " + [-1..1]"));
        case 7:
            return one_row(update);
        case 8:
            return sometimes(update);
        default:
            return exchange(update);
        }
    }

    void add_update(FuncModel& func, const std::string& source) {
        const size_t number = func.stages.size() - 1;
        Update update{func,
                      {fmt::format("{}.update({})", func.name, number), true},
                      source,
                      fmt::format("r{}{}", model_.funcs.size(), number == 0 ? "" : "b"),
                      func.args};
        update.stage.is_tuple = func.types.size() > 1;
        const Words values = values_of(update);
        for (size_t d = 0; d < func.args.size(); d++) {
            if (update.args[d] == func.args[d]) {
                update.stage.loops.push_back({func.args[d], func.args[d]});
            }
        }
        model_.say(fmt::format("{} = {};", update.at(update.args), tuple_of(values)));
        func.stages.push_back(update.stage);
    }

    Model& model_;
    Dice& dice_;
    std::set<std::string> unread_;
    Words last_sources_;
    int downsamplings_ = 0;
};

} // namespace

void write_algorithm(Model& model) {
    AlgorithmWriter(model).write();
}

} // namespace lw::property
