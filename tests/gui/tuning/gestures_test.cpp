#include "tests/gui/window_test.h"

#include "app/window/bars/top_bar.h"
#include "app/window/documents/document.h"
#include "app/window/gestures/gesture_note.h"
#include "engine/live/moves/attempt.h"
#include "tests/gui/pointer.h"
#include "views/loops/loops_view.h"
#include "views/loops/nest_hand.h"
#include "views/palette/picker.h"

#include <QApplication>
#include <QContextMenuEvent>
#include <QMenu>
#include <QMenuBar>
#include <QtTest/qtestkeyboard.h>
#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

constexpr const char* chain_to_handle = R"(ImageParam input(Float(32), 2, "input");
Var x("x"), y("y"), yo("yo"), yi("yi");
Func first("first"), second("second"), last("last");
first(x, y) = sqrt(input(x, y));
second(x, y) = first(x, y) + first(x + 1, y);
last(x, y) = second(x, y) + second(x, y + 1);
SCHEDULE
last.realize({256, 128});
)";

constexpr const char* host_loop = R"(last.split(y, yo, yi, 16);
for (Func part : {first, second}) {
    part.compute_at(last, yo).vectorize(x, 8);
})";

/// All that a nest says but the names of its loops.
std::string shape_of(const std::vector<Nest::Node>& nodes) {
    std::string shape;
    for (const Nest::Node& node : nodes) {
        shape += node.name;
        if (const auto* loop = node.as<Nest::Loop>()) {
            shape += fmt::format(" {} {} {{\n{}}}", loop_word(loop->kind), *loop->trips, shape_of(node.children));
        } else if (const auto* storage = node.as<Nest::Allocation>()) {
            shape += " stored " + extents_text(storage->extents);
        } else if (const auto* compute = node.as<Nest::Compute>()) {
            shape += " " + compute->remark;
        }
        shape += '\n';
    }
    return shape;
}

/// Drives the window with the pointer and the keys alone. Things in the nest are named "Func" or "Func.loop", and an
/// allocation "Func[]".
class GesturesTest : public WindowTest {
protected:
    void open(const QString& name, const QByteArray& bytes) {
        start(name, bytes);
        window->resize(1500, 1200);
        QObject::connect(&window->link(), &LiveLink::lowered, [this](const auto& result) { lowered = result; });
        window->submit();
        await_nest();
    }
    void open_sketch(const QString& schedule) {
        open("three.cpp", QString(chain_to_handle).replace("SCHEDULE", schedule).toUtf8());
    }

    std::string text() const { return code().text().toStdString(); }
    LoopsView& loops() const { return view<LoopsView>(PaneKind::Loops); }
    QWidget& nest() const { return *loops().viewport(); }
    const GestureNote& note() const { return *dynamic_cast<GestureNote*>(window->findChild<QWidget*>("gesture note")); }
    static Picker* picker() { return qobject_cast<Picker*>(QApplication::activePopupWidget()); }

    void await_nest() {
        ASSERT_TRUE(wait_until([this] {
            return lowered && lowered->revision == window->link().revision() && text_of(*lowered) == text();
        }));
    }
    /// Makes a gesture, and waits for the nest of the text that it leaves.
    void edit_by(const std::function<void()>& gesture) {
        const std::string before = text();
        gesture();
        ASSERT_TRUE(wait_until([&] { return text() != before; })) << note().words().detail.toStdString() << before;
        await_nest();
    }

    const NestLayout::Item& item(const std::string& name) const {
        for (const NestLayout::Item& any : loops().nest_layout().items) {
            const auto* loop = any.node->as<Nest::Loop>();
            const std::string suffix = loop ? "." + loop->name : any.node->as<Nest::Allocation>() ? "[]" : "";
            if (name == (any.kind == NestLayout::Kind::Tag ? std::string(any.inlined) : any.node->name + suffix)) {
                return any;
            }
        }
        throw std::invalid_argument("the nest has no " + name + ":\n" + to_text(*loops().nest()));
    }
    QPoint point_of(const std::string& name) const {
        return loops().to_viewport({item(name).header.left() + 26, item(name).header.center().y()});
    }

    void select(const std::string& name) {
        pointer_down(nest(), point_of(name));
        pointer_up(nest(), point_of(name));
    }
    void key_on(const std::string& name, const QString& keys) {
        select(name);
        edit_by([&] { press(keys); });
    }
    void pick_up(const std::string& name) {
        const QPoint start = point_of(name);
        pointer_down(nest(), start);
        pointer_to(nest(), start + QPoint(0, 12));
    }
    void drag(const std::string& name, QPoint to) {
        pick_up(name);
        pointer_to(nest(), to);
        edit_by([&] { pointer_up(nest(), to); });
    }
    void drag(const std::string& name, const std::string& onto) { drag(name, point_of(onto)); }
    /// The button stays down.
    void scrub(const std::string& name, int steps) {
        ASSERT_TRUE(wait_until([&] { return loops().hand().scrubbable().contains(item(name).node->key); }));
        grip = loops().to_viewport(item(name).trips().center());
        pointer_down(nest(), grip);
        scrub_to(steps);
    }
    void scrub_to(int steps) {
        edit_by([&] { pointer_to(nest(), grip + QPoint(steps * ScrubMeter::pixels_per_step, 0)); });
    }

    void right_click(const std::string& name) {
        QContextMenuEvent click(QContextMenuEvent::Mouse, point_of(name), nest().mapToGlobal(point_of(name)));
        nest().setFocus();
        QApplication::sendEvent(&nest(), &click);
        ASSERT_NE(picker(), nullptr);
    }
    static void await_list() {
        ASSERT_TRUE(wait_until([] { return picker() && !picker()->is_busy(); }));
    }
    static std::vector<std::string> listed() {
        std::vector<std::string> titles;
        for (const PickLine& line : picker()->lines()) {
            titles.push_back(picker()->rows()[line.row].title.toStdString());
        }
        return titles;
    }
    /// Types ahead of the list, as people do.
    void pick(const std::string& name, const QString& words) {
        right_click(name);
        edit_by([&] { type(words + "\n"); });
    }

    bool is_dimmed(const QString& words) const {
        const auto position = static_cast<int>(code().text().indexOf(words));
        return !code().annotations().untaken({position, position}).empty();
    }

    void undo() {
        edit_by([this] { code().undo(); });
    }

    std::shared_ptr<const LoweredResult> lowered;
    QPoint grip;
};

TEST_F(GesturesTest, TakeUnscheduledCornersToTheTunedNest) {
    QFile workload(LOOPWRIGHT_SOURCE_DIR "/tests/bench/workloads/corners.cpp");
    ASSERT_TRUE(workload.open(QFile::ReadOnly));
    QByteArray source = workload.readAll();
    open("tuned.cpp", source);
    const std::string tuned = shape_of(loops().nest()->roots);

    const qsizetype schedule = source.indexOf("        Var xo(");
    source.remove(schedule, source.indexOf("    }\n\nprivate:") - schedule);
    open("corners.cpp", source);
    ASSERT_NE(shape_of(loops().nest()->roots), tuned);

    pick("output.y", "split 64");
    pick("output.x", "split 128");
    scrub("output.xi", 2);
    pointer_up(nest(), grip);
    drag("output.x", "output.yi");
    key_on("output.y", "P");
    key_on("output.xi", "V");

    drag("column_xx", "output.yi");
    key_on("column_xx", "V");
    press("Ctrl+C");
    key_on("column_xy", "Ctrl+V");
    key_on("column_yy", "Ctrl+V");

    drag("grad_x", "output.yi");
    drag("grad_x[]", "output.x");
    pick("grad_x.x", "vectorize");
    pick("grad_y", "copy grad_x");
    pick("grey", "copy grad_x");
    EXPECT_EQ(shape_of(loops().nest()->roots), tuned) << text();

    press("Ctrl+S");
    const QByteArray saved = read_file("corners.cpp");
    EXPECT_THAT(saved.toStdString(), HasSubstr("natural_vector_size"));
    // For building it with Halide, and for timing it against the tuned schedule.
    if (const QString copy = qEnvironmentVariable("LOOPWRIGHT_SAVE_CORNERS"); !copy.isEmpty()) {
        QFile::remove(copy);
        EXPECT_TRUE(QFile::copy(path_of("corners.cpp"), copy));
    }

    constexpr int gestures = 15;
    for (int step = 0; step < gestures; step++) {
        EXPECT_NE(text(), source.toStdString());
        press("Ctrl+Z");
    }
    press("Ctrl+S");
    EXPECT_EQ(read_file("corners.cpp"), source);
}

TEST_F(GesturesTest, ADragLightsOnlyLegalPlacesSaysWhyNotAndCanBeCancelled) {
    open_sketch("last.split(y, yo, yi, 16);\nsecond.compute_at(last, yo);");
    const std::string before = text();
    pick_up("first");
    pointer_to(nest(), point_of("last.yi"));
    ASSERT_TRUE(wait_until([this] { return note().words().mood == GestureNote::Mood::Refused; }));
    EXPECT_THAT(note().words().detail.toStdString(), HasSubstr("second"));
    ASSERT_TRUE(wait_until([this] { return loops().hand().lit().size() >= 4; }));
    EXPECT_THAT(loops().hand().lit(), ElementsAre(Key(""), Key("last yo"), Key("second x"), Key("second y")));

    pointer_to(nest(), point_of("last.yo"));
    EXPECT_EQ(note().words().mood, GestureNote::Mood::Legal);
    press("Escape");
    pointer_up(nest(), point_of("last.yo"));
    EXPECT_FALSE(note().isVisible());
    EXPECT_EQ(text(), before);
}

TEST_F(GesturesTest, ATagThatIsLetGoOnItsOwnCardStaysInlined) {
    open_sketch("last.split(y, yo, yi, 16);");
    pick_up("second");
    pointer_to(nest(), point_of("last"));
    ASSERT_TRUE(wait_until([this] { return note().words().detail == "Let go on a lit place"; }));
    pointer_up(nest(), point_of("last"));
    EXPECT_FALSE(code().document()->isModified());
}

TEST_F(GesturesTest, TheNestsKeysLeaveTheLettersOfOpenMenusAlone) {
    open_sketch("");
    type_over(code(), "sqrt", "abs");
    await_nest();
    select("last.y");
    QMenu* menu = window->top_bar().menus().actions().constFirst()->menu();
    menu->popup({});
    QTest::keyClick(menu, Qt::Key_S);
    EXPECT_THAT(read_file("three.cpp").toStdString(), HasSubstr("abs("));
}

TEST_F(GesturesTest, AStageIsDraggedToTheRootAndIntoItsConsumer) {
    open_sketch("second.compute_at(last, y); // keep me");
    drag("second", QPoint(60, LoopsView::headings_height / 2));
    EXPECT_THAT(text(), HasSubstr("second.compute_root(); // keep me"));
    drag("second", "last");
    EXPECT_EQ(item("second").kind, NestLayout::Kind::Tag);
    EXPECT_THAT(text(), HasSubstr("// keep me"));
}

TEST_F(GesturesTest, AScrubKeepsASymbolicFactorAndIsOneUndoStep) {
    open_sketch("const int rows = 8;\nlast.split(y, yo, yi, 2 * rows);");
    const std::string before = text();
    scrub("last.yi", 1);
    EXPECT_THAT(text(), HasSubstr("yi, 3 * rows)"));
    scrub_to(2);
    EXPECT_EQ(item("last.yi").node->as<Nest::Loop>()->trips, 32);
    pointer_up(nest(), grip);
    undo();
    EXPECT_EQ(text(), before);

    scrub("last.yi", 1);
    edit_by([] { press("Escape"); });
    EXPECT_EQ(text(), before);
    EXPECT_FALSE(code().document()->isUndoAvailable());
}

TEST_F(GesturesTest, AnEditInAHostLoopAsksWhichStagesItIsFor) {
    open_sketch(host_loop);
    const std::string before = text();
    const auto is_stored_at_root = [this](const std::string& name) { return item(name + "[]").parent < 0; };
    select("first");
    press("R");
    await_list();
    EXPECT_THAT(listed(), ElementsAre("Change second too", "Change only first"));
    press("Escape");
    EXPECT_EQ(text(), before);

    press("R");
    await_list();
    press("Down");
    edit_by([] { press("Return"); });
    EXPECT_TRUE(is_stored_at_root("first") && !is_stored_at_root("second"));
    undo();
    EXPECT_EQ(text(), before);

    press("R");
    await_list();
    edit_by([] { press("Return"); });
    EXPECT_TRUE(is_stored_at_root("first") && is_stored_at_root("second"));
}

TEST_F(GesturesTest, AScrubInAHostLoopAsksWhenItIsLetGo) {
    open_sketch(host_loop);
    const std::string before = text();
    const auto lanes_of = [this](const std::string& name) {
        return item(name + ".x.lane").node->as<Nest::Loop>()->trips;
    };
    scrub("first.x.lane", 2);
    EXPECT_EQ(lanes_of("second"), 16);
    pointer_up(nest(), grip);
    await_list();
    press("Down");
    edit_by([] { press("Return"); });
    EXPECT_EQ(lanes_of("first"), 16);
    EXPECT_EQ(lanes_of("second"), 8);
    undo();
    EXPECT_EQ(text(), before);
}

TEST_F(GesturesTest, TheFirstGpuMoveOpensABranchAndDimsTheCpusSchedule) {
    open_sketch("last.parallel(y);");
    select("last");
    press("G");
    await_list();
    EXPECT_THAT(listed(), ElementsAre("Choose a target with a GPU to map it to…"));
    press("Escape");
    window->top_bar().target_box().choose("host-cuda");
    await_nest();
    pick("last.y", "gpu 16 4");
    EXPECT_TRUE(loops().nest()->has_kernels);
    EXPECT_THAT(text(), HasSubstr("has_gpu_feature()"));
    EXPECT_TRUE(is_dimmed("last.parallel(y);"));
    EXPECT_FALSE(is_dimmed("gpu_tile"));
}

TEST_F(GesturesTest, AMoveInASpecializationIsForThatBranchAndUndoRestoresTheFilesBytes) {
    const QByteArray bytes =
        "\xEF\xBB\xBF" + QString(chain_to_handle)
                             .replace("SCHEDULE", "// größe\nlast.specialize(input.width() > 8).split(y, yo, yi, 4);")
                             .replace("\n", "\r\n")
                             .toUtf8();
    open("windows.cpp", bytes);
    key_on("last.x", "V");
    const std::vector<Nest::Node>& roots = loops().nest()->roots;
    EXPECT_THAT(to_text(Nest{{roots[roots.size() - 2]}}), HasSubstr("vector"));
    EXPECT_THAT(to_text(Nest{{roots.back()}}), testing::AllOf(HasSubstr("else"), Not(HasSubstr("vector"))));
    undo();
    press("Ctrl+S");
    EXPECT_EQ(read_file("windows.cpp"), bytes);
}

TEST_F(GesturesTest, KeysThatComeFasterThanTheirResultsAllCount) {
    open_sketch("");
    select("last");
    press("V");
    press("P");
    ASSERT_TRUE(wait_until([this] { return code().text().contains("parallel(y)"); }));
    EXPECT_THAT(text(), HasSubstr("vectorize(x"));
    await_nest();
    key_on("last.y", "P");
    EXPECT_THAT(text(), Not(HasSubstr("parallel")));
    key_on("last", "U");
    EXPECT_THAT(text(), testing::AllOf(HasSubstr("vectorize(x"), HasSubstr("unroll(x")));
}

TEST_F(GesturesTest, ArrowKeysMoveLoopsLevelsAndFactors) {
    open_sketch("last.split(y, yo, yi, 16);\nsecond.compute_at(last, yi);");
    key_on("second", "Alt+Up");
    EXPECT_THAT(text(), HasSubstr("second.compute_at(last, yo)"));
    key_on("second", "Alt+Down");
    EXPECT_THAT(text(), HasSubstr("second.compute_at(last, yi)"));
    key_on("second[]", "Alt+Up");
    EXPECT_THAT(text(), HasSubstr("store_at(last, yo)"));
    key_on("last.yi", "Alt+Right");
    EXPECT_THAT(text(), HasSubstr("yi, 24)"));
    key_on("last.x", "Alt+Up");
    EXPECT_LT(item("last.x").box.top(), item("last.yi").box.top());
}

TEST_F(GesturesTest, TheMenuHasOnlyLegalMovesEachWithItsPredictionAndItsEdit) {
    open("sum.cpp", "ImageParam in(Int(32), 1, \"in\");\nRDom r(0, 64, \"r\");\nFunc total(\"total\");\nVar x(\"x\");\n"
                    "total(x) = 0;\ntotal(x) += in(x + r);\ntotal.realize({32});\n");
    right_click("total.update(0).r");
    await_list();
    for (const PickRow& row : picker()->rows()) {
        EXPECT_TRUE(row.group == "Measure" || row.group == "GPU" ||
                    (row.act && row.figures.size() == 3 && !row.preview.empty()));
    }
    type("rfactor");
    EXPECT_FALSE(listed().empty());
    picker()->set_filter("parallel");
    EXPECT_TRUE(listed().empty());
    press("Escape");

    press("P");
    ASSERT_TRUE(wait_until([this] { return note().isVisible(); }));
    EXPECT_EQ(note().words().mood, GestureNote::Mood::Refused);
    EXPECT_FALSE(code().document()->isModified());
}

TEST_F(GesturesTest, ADirectiveIsSwitchedOffAndOnAgainInTheSource) {
    open_sketch("last.parallel(y).vectorize(x, 8);");
    const std::string before = text();
    code().setFocus();
    click_on(code(), "parallel");
    edit_by([] { press("Ctrl+K"); });
    EXPECT_EQ(item("last.y").node->as<Nest::Loop>()->kind, LoopKind::Serial);
    edit_by([] { press("Ctrl+K"); });
    EXPECT_EQ(text(), before);
}

TEST_F(GesturesTest, ADirectiveIsSwitchedOffAndOnAgainInTheNest) {
    open_sketch("last.parallel(y).vectorize(x, 8);");
    const std::string before = text();
    pick("last.y", "switch off");
    EXPECT_EQ(item("last.y").node->as<Nest::Loop>()->kind, LoopKind::Serial);
    pick("last", "switch on parallel");
    EXPECT_EQ(text(), before);
}

TEST_F(GesturesTest, NoGestureEditsABrokenText) {
    open_sketch("");
    type_over(code(), "sqrt", "sqrtt");
    ASSERT_FALSE(settle());
    const std::string broken = text();
    select("last.y");
    press("P");
    EXPECT_EQ(note().words().title, "The nest is out of date");
    pick_up("second");
    pointer_to(nest(), point_of("last.y"));
    pointer_up(nest(), point_of("last.y"));
    EXPECT_EQ(text(), broken);
}

int count_actions(const QWidget& menu) {
    int count = 0;
    for (const QAction* action : menu.actions()) {
        if (action->isVisible() && !action->isSeparator()) {
            count += action->menu() ? count_actions(*action->menu()) : 1;
        }
    }
    return count;
}

TEST_F(GesturesTest, ThePaletteReachesEveryActionAndFunc) {
    open_sketch("");
    press("Ctrl+Shift+P");
    await_list();
    const auto is_action = [](const PickRow& row) { return row.group != "Func"; };
    EXPECT_EQ(std::ranges::count_if(picker()->rows(), is_action), count_actions(window->top_bar().menus()) - 1);
    picker()->set_filter("exam");
    EXPECT_THAT(listed(), Contains("Examples › corners.cpp"));
    picker()->set_filter({});
    type("sel second\n");
    ASSERT_TRUE(wait_until([this] { return static_cast<bool>(window->selection().current()); }));
    show_and_activate(*window);

    press("Ctrl+Shift+P");
    await_list();
    EXPECT_EQ(listed().front(), "Select second");
    edit_by([] { type("root\n"); });
    EXPECT_THAT(text(), HasSubstr("second.compute_root();"));
}

} // namespace
} // namespace lw
