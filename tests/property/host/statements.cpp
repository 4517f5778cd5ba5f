#include "tests/property/host/writer.h"

namespace lw {

std::string ProgramWriter::report(const Variable& variable) {
    switch (variable.kind) {
    case Kind::Object:
        return fmt::format("{}.print();\n", variable.name);
    case Kind::Sequence:
    case Kind::Vector:
    case Kind::Text:
        return fmt::format("for (const auto& each : {}) show(each);\n", variable.name);
    case Kind::Map:
        return fmt::format("for (const auto& [key, value] : {}) show(key), show(value);\n", variable.name);
    case Kind::Function:
        return fmt::format("show({}(1));\n", variable.name);
    default:
        return fmt::format("show({});\n", variable.name);
    }
}

std::string ProgramWriter::block(int statements, int depth) {
    const size_t outer = variables_.size();
    std::string text = "{\n";
    for (int i = 0; i < statements; i++) {
        text += statement(depth);
    }
    for (; variables_.size() > outer; variables_.pop_back()) {
        text += report(variables_.back());
    }
    return text + "}\n";
}

std::string ProgramWriter::declaration() {
    Variable variable{.name = fresh("v"), .type = number_type()};
    std::string form;
    std::string a = fitting(2);
    const std::string b = fitting(1);
    const int choice = below(11);
    const Variable* other = find(any<Kind>({Kind::Vector, Kind::Map, Kind::Text}));
    if (const Number target = choice == 0 ? place(0) : Number{}; !target.text.empty()) {
        a = target.text;
        variable.type = target.is_real ? "T" : "int";
        form = any_of(
            {"auto& {1} = {2};", "auto {1} = {2};", "auto* p{1} = &{2}; auto& {1} = *p{1};", "auto&& {1} = {2};"});
    } else if (choice == 1 && other) {
        a = other->name;
        variable = {other->kind, variable.name, other->type};
        form = any_of({"auto& {1} = {2};", "auto {1} = {2};", "auto {1}({2});"});
    } else if (choice == 2) {
        variable.kind = Kind::Vector;
        form = any_of({"std::vector<{0}> {1}(3, {0}({2}));", "std::vector<{0}> {1}{{{0}({2}), {0}({3})}};",
                       "std::vector<{0}> {1}(2);"});
    } else if (choice == 3) {
        variable.kind = Kind::Sequence;
        form = any_of({"{0} {1}[3] = {{{0}({2}), {0}({3})}};", "std::array<{0}, 2> {1}{{{0}({2})}};",
                       "{0} {1}[] = {{{0}({2}), 1, 2}};"});
    } else if (choice == 4) {
        variable.kind = chance(60) ? Kind::Map : Kind::Text;
        variable.type = variable.kind == Kind::Map ? variable.type : "char";
        form = variable.kind == Kind::Map ? "std::map<int, {0}> {1}{{{{2, {0}({2})}}, {{-1, {0}({3})}}}};"
                                          : "std::string {1} = \"a\" + std::to_string({2});";
    } else if (choice == 5) {
        variable.kind = Kind::Function;
        const std::string parameter = fresh("a");
        variables_.push_back({Kind::Constant, parameter, "T"});
        a = fmt::format("[{}](auto {}) {{ return {}; }}", chance(50) ? "&" : "=", parameter, fitting(2));
        variables_.pop_back();
        // A copy that a lambda has made is constant, which some expressions cannot take.
        a.insert(a.find(')') + 1, a[1] == '=' ? " mutable" : "");
        form = "auto {1} = {2};";
    } else if (choice == 6) {
        variable = {Kind::Constant, variable.name, "T"};
        form = any_of({"const auto {1} = {2};", "const long& {1} = long({2});",
                       "auto [a{1}, b{1}] = std::make_pair({2}, {3}); auto {1} = a{1} - b{1};"});
    } else {
        form = any_of({"{0} {1} = {2};", "{0} {1}(+{2});", "{0} {1}{{}};", "static {0} {1} = {2};"});
    }
    variables_.push_back(variable);
    return fmt::format(fmt::runtime(form), variable.type, variable.name, a, b) + "\n";
}

std::string ProgramWriter::object_declaration() {
    Variable variable{Kind::Object, fresh("o"), "", below(static_cast<int>(classes_.size()))};
    const Variable* other = chance(60) ? find(Kind::Object) : nullptr;
    std::string source = other ? other->name : integer(1);
    const int made = variable.of_class;
    variable.of_class = ancestor(other ? other->of_class : made);
    const std::string form =
        other ? any_of({"C{0} {1} = {2};", "C{0}& {1} = {2};", "C{0} {1}({2});", "C{0} {1} = copied<C{0}>({2});",
                        "C{0} {1} = std::move({2});"})
              : any_of({"C{0} {1}(+{2});", "C{0} {1} = C{3}(+{2});", "C{0}&& {1} = C{3}(+{2});",
                        "C{0} {1} = made<C{0}>({2});",
                        "std::shared_ptr<C{0}> p{1} = std::make_shared<C{3}>(int({2})); C{0}& {1} = *p{1};",
                        "std::unique_ptr<C{0}> p{1}(new C{3}(+{2})); auto& {1} = *p{1};"});
    variables_.push_back(variable);
    return fmt::format(fmt::runtime(form), variable.of_class, variable.name, source, made) + "\n";
}

std::string ProgramWriter::assignment() {
    const Number target = place(2);
    if (target.text.empty()) {
        return declaration();
    }
    if (chance(30)) {
        const std::string form = any_of(
            {"show({0}++);", "show(--{0});", "reset({0}, {1});", "reset_through(&{0}, {1});", "reset_copy({0}, {1});"});
        return fmt::format(fmt::runtime(form), target.text, fitting(1)) + "\n";
    }
    // With a float on the right, the result might not fit an integer on the left.
    const std::string op =
        target.is_real ? any_of({"=", "+=", "-=", "*="}) : any_of({"=", "+=", "-=", "*=", "&=", "|=", "^="});
    return fmt::format("{} {} {};\n", target.text, op, op == "=" ? fitting(3) : integer(3));
}

std::string ProgramWriter::container_change() {
    const Kind kind = any<Kind>({Kind::Vector, Kind::Vector, Kind::Map, Kind::Text});
    const Variable* found = find(kind);
    if (!found) {
        return declaration();
    }
    const Variable variable = *found;
    const std::string form =
        kind == Kind::Vector
            ? any_of({"{0}.push_back({1});", "{0}.emplace_back({1});", "if ({0}.size() > 1) {0}.pop_back();",
                      "{0}.insert({0}.begin(), {3}({1}));", "{0}.resize(size_t({2}) % 4 + 1);",
                      "std::reverse({0}.begin(), {0}.end());", "if ({0}.size() > 1) {0}.erase({0}.begin());",
                      "for (auto& each : {0}) each += 1;", "for (auto each : {0}) each += 1;",
                      "{0}.assign(2, {3}({1}));", "std::rotate({0}.begin(), {0}.end() - 1, {0}.end());",
                      "std::swap({0}.front(), {0}.back());",
                      "std::stable_sort({0}.begin(), {0}.end(), [](auto a, auto b) {{ return fit(a) > fit(b); }});",
                      "{0}.erase(std::unique({0}.begin(), {0}.end()), {0}.end());"})
        : kind == Kind::Map
            ? any_of({"{{ int key = {2} % 5; {0}[key] += 2; }}", "{0}.insert({{int({2} % 5), {3}({1})}});",
                      "{0}.emplace(int({2} % 5), {3}({1}));", "if ({0}.size() > 1) {0}.erase(int({2} % 5));",
                      "for (auto& [key, value] : {0}) value += key;", "for (auto [key, value] : {0}) value += key;"})
            : any_of({"{0} += std::to_string({2} % 100);", "{0} = char('a' + ({2} & 7)) + {0};",
                      "std::reverse({0}.begin(), {0}.end());", "{0}[0] = 'q';", "{0} = {0}.substr({0}.size() / 2);",
                      "for (char& each : {0}) each ^= 1;"});
    const std::string value = fitting(2);
    return fmt::format(fmt::runtime(form), variable.name, value, integer(1), variable.type) + "\n";
}

std::string ProgramWriter::object_change() {
    const Variable* first = find(Kind::Object);
    if (!first) {
        return object_declaration();
    }
    const Variable object = *first;
    const Variable other = *find(Kind::Object);
    const std::string form =
        any_of({"{0}.change({2});", "static_cast<C0&>({0}).change({2});", "static_cast<C0&>({0}) = {1};",
                "{0} = C{3}(3);", "show(dynamic_cast<C{4}*>(static_cast<C0*>(&{0})) != nullptr);", "change_copy({0});",
                "show(destroyed);", "std::swap<C0>({0}, {1});"});
    return fmt::format(fmt::runtime(form), object.name, other.name, integer(1), object.of_class, other.of_class) + "\n";
}

std::string ProgramWriter::control(int depth) {
    const std::string test = number(2).text;
    const int choice = below(4);
    if (choice == 0) {
        const std::string then = block(2, depth);
        return fmt::format("if ({}) {}else {}", test, then, block(1, depth));
    }
    if (choice == 1) {
        const std::string value = integer(2);
        const std::string first = block(1, depth);
        const std::string second = block(1, depth);
        return fmt::format("switch (int({}) & 3) {{\ncase 0: {}case 2: {}break;\ndefault: show(0);\n}}\n", value, first,
                           second);
    }
    if (choice == 2) {
        return fmt::format("try {{\nC0 guard(1);\nif ({}) throw +{};\n{}}} catch (int n) {{ show(n); }} catch (...) {{ "
                           "show('?'); }}\n",
                           test, literal().text, block(1, depth));
    }
    const std::string counter = fresh("i");
    variables_.push_back({Kind::Constant, counter, "int"});
    const std::string skips = number(1).text;
    const std::string body = block(3, depth);
    variables_.pop_back();
    return fmt::format("for (int {0} = 0; {0} < 3; {0}++) {{\nif ({0} == 1 && {1}) {2};\n{3}}}\n", counter, skips,
                       any_of({"break", "continue"}), body);
}

std::string ProgramWriter::statement(int depth) {
    const int choice = below(depth > 0 ? 14 : 12);
    return choice < 3    ? declaration()
           : choice < 4  ? object_declaration()
           : choice < 6  ? assignment()
           : choice < 8  ? container_change()
           : choice < 9  ? object_change()
           : choice < 12 ? fmt::format("show({});\n", number(3).text)
                         : control(depth - 1);
}

} // namespace lw
