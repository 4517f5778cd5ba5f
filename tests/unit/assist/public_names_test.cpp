// Holds the table of the API against the public names of Halide.h, which tests/halide/list_names.py has listed.

#include "engine/front/front.h"
#include "engine/front/library/api.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <regex>

namespace lw::assist {
namespace {

/// How a document can name the members of a class template. A member must be known in one of its forms.
std::vector<std::string> forms_of(const std::string& name) {
    const std::pair<std::string, std::vector<std::string>> templates[] = {
        {"Halide::Buffer", {"<float>"}},
        {"Halide::Runtime::Buffer", {"<float>"}},
        {"Halide::Param", {"<float>"}},
        {"Halide::Generator", {"<int>"}},
        {"Halide::GeneratorParam", {"<int>"}},
        {"Halide::GeneratorInput", {"<Buffer<float>>", "<Func>", "<float>", "<Func[]>"}},
        {"Halide::GeneratorOutput", {"<Buffer<float>>", "<Func[]>"}}};
    std::vector<std::string> forms;
    for (const auto& [owner, arguments] : templates) {
        for (size_t i = 0; name.starts_with(owner + "::") && i < arguments.size(); i++) {
            forms.push_back(owner + arguments[i] + name.substr(owner.size()));
        }
    }
    return forms.empty() ? std::vector{name} : forms;
}

/// The first error of a sketch that only names it. For a name that works, that says at most that it must be called.
std::string error_for(const std::string& name, bool is_macro) {
    const std::string use = fmt::format("(void){};\n", name);
    const FrontResult result =
        read_document({.path = "names.cpp", .text = is_macro ? fmt::format("#ifndef {}\n{}#endif\n", name, use) : use});
    return result.diagnostics.all().at(0).message;
}

/// A class that is written in C++ cannot tell a member that it lacks from a misspelling, so the table must.
bool is_listed_as_missing(const std::string& name) {
    const size_t last = name.rfind("::");
    const size_t first = name.rfind("::", last - 1) + 2;
    const std::string_view owner = std::string_view(name).substr(first, last - first);
    return front::find_api({&owner, 1}, name.substr(last + 2)) != nullptr;
}

bool is_known(const std::string& name, const std::string& form, bool is_macro) {
    const std::string error = error_for(form, is_macro);
    if (error.find("does not exist") != std::string::npos) {
        return is_listed_as_missing(name);
    }
    if (std::smatch refused; std::regex_search(error, refused, std::regex("^'([\\w:]+)'.* is not supported yet"))) {
        return name.find(refused[1]) != std::string::npos;
    }
    return std::regex_search(error, std::regex("must be called|is a type|needs an object|without its object|needs its "
                                               "template arguments|there is no pipeline here"));
}

TEST(PublicNames, EachWorksOrIsRefusedByName) {
    std::ifstream list(LOOPWRIGHT_SOURCE_DIR "/tests/halide/public_names.txt");
    int count = 0;
    for (std::string kind, name; list >> kind >> name; count++) {
        // The parser knows this one, and every generator of the cases uses it.
        if (name == "HALIDE_REGISTER_GENERATOR") {
            continue;
        }
        const std::vector<std::string> forms = forms_of(name);
        const auto knows = [&](const std::string& form) { return is_known(name, form, kind == "macro"); };
        EXPECT_TRUE(std::ranges::any_of(forms, knows)) << name << ": " << error_for(forms[0], kind == "macro");
    }
    EXPECT_GT(count, 1000);
}

TEST(PublicNames, WhatHalideLacksIsNotTakenForKnown) {
    for (const std::string name : {"Halide::Fnuc", "Halide::Func::vectorise", "Halide::Target::AVX3",
                                   "Halide::Buffer::rows", "halide_nothing"}) {
        EXPECT_FALSE(is_known(name, forms_of(name)[0], false)) << name;
    }
    EXPECT_FALSE(is_known("HALIDE_NOTHING", "HALIDE_NOTHING", true));
}

} // namespace
} // namespace lw::assist
