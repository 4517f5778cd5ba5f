#include "engine/base/diagnostics.h"

#include <gtest/gtest.h>

namespace lw {
namespace {

TEST(Source, CountsColumnsInCharactersAndKeepsLineEndingsOutOfLines) {
    const SourceFile file("a.cpp", "one\r\n\xC3\xA9t\xC3\xA9 x\nlast");
    EXPECT_EQ(file.position(11).line, 2);
    EXPECT_EQ(file.position(11).column, 5);
    EXPECT_EQ(file.line(1), "one");
    EXPECT_EQ(file.line(3), "last");
    EXPECT_EQ(file.line(4), "");
    EXPECT_EQ(SourceFile("a.cpp", "one\rtwo").position(4).line, 2);
}

TEST(Diagnostics, RenderACaretUnderTheWordsWithNotesAndAFix) {
    Sources sources;
    const FileId file = sources.add({"a.cpp", "Var x;\n\tf.vectorise(x);\n"});
    Diagnostics diagnostics;
    diagnostics.error({file, 10, 19}, "no '{}'", "vectorise").note({}, "a note").fix({file, 10, 19}, "vectorize");
    EXPECT_EQ(render(diagnostics.all().front(), sources), "a.cpp:2:4: error: no 'vectorise'\n"
                                                          "    2 | \tf.vectorise(x);\n"
                                                          "      | \t  ^~~~~~~~~\n"
                                                          "      = note: a note\n"
                                                          "      = fix: write 'vectorize'\n");
}

TEST(Diagnostics, SuggestOnlyANameThatIsClose) {
    EXPECT_EQ(nearest_name("blurx", {"blur_y", "blur_x", "input"}), "blur_x");
    EXPECT_EQ(nearest_name("gian", {"gain", "input"}), "gain");
    EXPECT_EQ(nearest_name("sharpen", {"blur_y", "input"}), std::nullopt);
}

} // namespace
} // namespace lw
