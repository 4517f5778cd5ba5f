#include "tests/gui/window_test.h"

#include "app/window/bars/status_bar.h"
#include "app/window/bars/top_bar.h"
#include "app/window/documents/document.h"
#include "app/window/documents/examples.h"
#include "app/window/target/target_field.h"
#include "app/window/target/target_offer.h"
#include "views/listing/listing_area.h"
#include "views/listing/listing_view.h"
#include "views/loops/loops_view.h"
#include "views/profile/profile_view.h"

#include <QPushButton>
#include <QtTest/qtestmouse.h>
#include <gmock/gmock.h>

#include <algorithm>

namespace lw {
namespace {

constexpr const char* two_ways = R"(ImageParam input(Float(32), 2, "input");
Var x("x"), y("y"), xo("xo"), yo("yo"), xi("xi"), yi("yi");
Func across("across"), down("down");
across(x, y) = input(x, y) + input(x + 1, y);
down(x, y) = across(x, y) + across(x, y + 2);
Target target = get_jit_target_from_environment();
if (target.has_feature(Target::CUDA)) {
    down.gpu_tile(x, y, xo, yo, xi, yi, 32, 4);
} else if (target.has_gpu_feature()) {
    down.gpu_tile(x, y, xo, yo, xi, yi, 16, 8);
    across.compute_at(down, xo).gpu_threads(x, y);
}
down.realize({256, 128});
)";

class DeviceWindowTest : public WindowTest {
protected:
    void start_for(const std::string& target, const QByteArray& text = two_ways) {
        start("blur.cpp", text);
        box().choose(target);
    }

    TargetBox& box() const { return window->top_bar().target_box(); }
    LoopsView& loops() const { return view<LoopsView>(PaneKind::Loops); }
    std::string nest() const { return to_text(*loops().nest()); }
    QWidget& badge() const { return *window->top_bar().findChild<QWidget*>("Device"); }
    bool is_software() const { return measured->profile.device_is_software; }
    void wait_until_up_to_date() {
        ASSERT_TRUE(wait_until([&] { return window->status_bar().state() == "Up to date"; }));
    }

    ListingView& open_listing(PaneKind kind) {
        window->workbench().focus(&pane(kind));
        EXPECT_TRUE(wait_until([&] { return pane(kind).message().isEmpty() && !pane(kind).is_stale(); }));
        return view<ListingView>(kind);
    }

    /// The rows of the Profile that are the device's, in order.
    std::vector<std::string> device_rows() const {
        std::vector<std::string> rows;
        for (const ProfileRow& row : view<ProfileView>(PaneKind::Profile).rows()) {
            if (row.kind >= ProfileRow::Kind::Heading && !row.name.starts_with("Inlined")) {
                rows.push_back(row.note.empty() ? row.name : row.name + ' ' + row.note);
            }
        }
        return rows;
    }
};

TEST_F(DeviceWindowTest, KernelsAndCopiesAreTimedInTheNestAndTheProfile) {
    start_for("host-vulkan");
    ASSERT_TRUE(settle());
    EXPECT_THAT(nest(), testing::HasSubstr("16 × 16 blocks, 16 × 10 threads, 640 B shared"));
    int timed = 0;
    for (const Nest::Node& node : loops().nest()->roots) {
        if (const NestTimes::Row* row = loops().times().find(node)) {
            EXPECT_GT(row->ms, 0) << node.key;
            EXPECT_EQ(row->apart, node.as<Nest::Copy>() != nullptr) << node.key;
            timed++;
        }
    }
    EXPECT_EQ(timed, 3);
    EXPECT_THAT(device_rows(), testing::ElementsAre("Dispatches and copies in the total", "down kernel",
                                                    "Apart from the total", "input to device", "down to host"));
    EXPECT_EQ(badge().isVisible(), is_software());
    EXPECT_EQ(view<ProfileView>(PaneKind::Profile).footnotes().join(' ').contains("software"), is_software());

    box().choose("host");
    ASSERT_TRUE(settle());
    EXPECT_THAT(device_rows(), testing::IsEmpty());
    EXPECT_FALSE(badge().isVisible());
}

TEST_F(DeviceWindowTest, GlslAndSpirvFollowTheSelectionBothWays) {
    start_for("host-vulkan");
    ASSERT_TRUE(settle());
    for (const PaneKind kind : {PaneKind::Glsl, PaneKind::Spirv}) {
        ListingView& listing = open_listing(kind);
        const Selection& selection = window->selection();
        const QImage plain = listing.grab().toImage();
        click_on(code(), "x + 1");
        const StageId across = selection.current().stage;
        ASSERT_EQ(selection.roster().stages[across].name, "across");
        EXPECT_NE(listing.grab().toImage(), plain);
        int in_sight = -1;
        for (int line = 0; line < std::ssize(listing.listing().lines); line++) {
            const bool shows = listing.area().viewport()->rect().contains(listing.area().line_rect(line).center());
            const bool is_unfolded = listing.area().page().outline.shown_for(line) == line;
            in_sight = shows && is_unfolded && listing.listing().lines[line].stage == across ? line : in_sight;
        }
        ASSERT_GE(in_sight, 0);

        window->selection().clear();
        const QRect row = listing.area().line_rect(in_sight);
        QTest::mouseClick(listing.area().viewport(), Qt::LeftButton, {}, {row.right() - 20, row.center().y()});
        EXPECT_EQ(selection.current().stage, across);
        EXPECT_TRUE(code().selected_range());
        window->selection().clear();
    }
}

TEST_F(DeviceWindowTest, TheKernelTabsSayWhyTheyAreEmpty) {
    start_for("host");
    ASSERT_TRUE(settle());
    press("Alt+4");
    EXPECT_TRUE(pane(PaneKind::Glsl).isVisible());
    EXPECT_EQ(pane(PaneKind::Glsl).message(), "This target has no GPU");

    box().choose("host-vulkan");
    EXPECT_THAT(to_text(open_listing(PaneKind::Glsl).listing()), testing::HasSubstr("barrier"));
    type_over(code(), "target.has_gpu_feature()", "false");
    ASSERT_TRUE(settle());
    EXPECT_EQ(pane(PaneKind::Glsl).message(), "This schedule launches no kernel");
    EXPECT_EQ(pane(PaneKind::Spirv).message(), "This schedule launches no kernel");
}

TEST_F(DeviceWindowTest, ACudaScheduleIsShownAndThenRunsOnVulkanUnderALabel) {
    start_for("host-cuda");
    wait_until_up_to_date();
    EXPECT_THAT(nest(), testing::HasSubstr("32 × 4 threads"));
    EXPECT_FALSE(failed);
    ASSERT_EQ(window->offer().text(), "Run on Vulkan");
    auto* button = pane(PaneKind::Image).findChild<QPushButton*>({}, Qt::FindDirectChildrenOnly);
    ASSERT_TRUE(button->isVisible());

    button->click();
    ASSERT_TRUE(settle());
    EXPECT_THAT(nest(), testing::HasSubstr("32 × 4 threads"));
    EXPECT_FALSE(window->offer().isVisible());
    EXPECT_TRUE(box().text().contains("CUDA on Vulkan"));
    EXPECT_TRUE(badge().accessibleDescription().startsWith("CUDA schedule on Vulkan"));
    EXPECT_EQ(view<ProfileView>(PaneKind::Profile).footnotes().value(0), "The CUDA schedule, measured on Vulkan");
    EXPECT_LE(window->minimumSizeHint().width(), 1280);
}

TEST_F(DeviceWindowTest, ATargetThatCannotRunShowsItsCodeUndimmed) {
    start_for("host");
    ASSERT_TRUE(settle());
    box().choose("riscv-64-linux");
    wait_until_up_to_date();
    EXPECT_THAT(to_text(open_listing(PaneKind::Assembly).listing()), testing::HasSubstr("fadd.s"));
    EXPECT_THAT(to_text(open_listing(PaneKind::Llvm).listing()), testing::HasSubstr("fadd"));
    EXPECT_FALSE(failed);
    EXPECT_FALSE(pane(PaneKind::Loops).is_stale());
    EXPECT_FALSE(pane(PaneKind::Lowered).is_stale());
    EXPECT_TRUE(loops().times().rows.empty());
    EXPECT_EQ(pane(PaneKind::Image).message(), "No picture for this target");
    EXPECT_EQ(pane(PaneKind::Profile).message(), "No times for this target");
    EXPECT_EQ(pane(PaneKind::Problems).message(), "No problems");
    EXPECT_EQ(window->status_bar().state(), "Up to date");

    box().choose("host");
    ASSERT_TRUE(settle());
    EXPECT_EQ(pane(PaneKind::Image).message(), "");
}

TEST_F(DeviceWindowTest, TooManyThreadsIsAnErrorAtTheDirective) {
    start_for("host-vulkan", QByteArray(two_ways).replace("16, 8", "128, 128"));
    ASSERT_FALSE(settle());
    const int directive = static_cast<int>(code().text().indexOf("down.gpu_tile(x, y, xo, yo, xi, yi, 128"));
    const int end = static_cast<int>(code().text().indexOf("down.realize"));
    EXPECT_FALSE(code().annotations().problems({directive, end}).empty());
    EXPECT_THAT(nest(), testing::HasSubstr("128 × 130 threads"));
    EXPECT_FALSE(pane(PaneKind::Loops).is_stale());

    box().choose("host");
    EXPECT_TRUE(settle());
    EXPECT_EQ(pane(PaneKind::Problems).message(), "No problems");
}

TEST_F(DeviceWindowTest, ADeviceThatIsNotThereLeadsBackToTheCpu) {
    start_for("host-vulkan -device=99");
    ASSERT_FALSE(settle());
    ASSERT_EQ(window->offer().text(), "Back to the CPU");
    press("Ctrl+R");
    EXPECT_TRUE(settle());
    EXPECT_EQ(box().target(), "host");
}

TEST_F(DeviceWindowTest, AFileThatNeedsAGpuOffersToSwitch) {
    start("blur.cpp", QByteArray(two_ways).replace("target.has_gpu_feature()", "true"));
    ASSERT_FALSE(settle());
    EXPECT_EQ(pane(PaneKind::Loops).message(), "This schedule needs a GPU target");
    ASSERT_TRUE(window->offer().isVisible());
    press("Ctrl+R");
    EXPECT_TRUE(settle());
    EXPECT_EQ(box().target(), "host-vulkan");
    EXPECT_FALSE(window->offer().isVisible());
}

TEST_F(DeviceWindowTest, TheBoxListsTheDevicesAndTakesTypedText) {
    start("blur.cpp", two_ways);
    box().menu()->popup({});
    const auto offers = [&](const QString& words) {
        return std::ranges::any_of(box().menu()->actions(),
                                   [&](QAction* item) { return item->text().contains(words); });
    };
    ASSERT_TRUE(wait_until([&] { return !offers("The default device"); }));
    EXPECT_FALSE(offers("No device"));
    for (const char* target : {"\thost", "host-vulkan", "host-cuda", "host-opencl", "arm-64-linux", "wasm-32-wasmrt"}) {
        EXPECT_TRUE(offers(target)) << target;
    }

    TargetField& field = *box().menu()->findChild<TargetField*>();
    ASSERT_TRUE(wait_until([&] { return field.line().hasFocus(); }));
    type("host-vulkn");
    EXPECT_TRUE(field.verdict().contains("'vulkan'")) << field.verdict().toStdString();
    press("Return");
    EXPECT_TRUE(box().menu()->isVisible());
    EXPECT_EQ(box().target(), "");
    press("Backspace");
    type("an");
    press("Return");
    EXPECT_FALSE(box().menu()->isVisible());
    ASSERT_TRUE(settle());
    EXPECT_THAT(nest(), testing::HasSubstr("kernel down"));
}

TEST_F(DeviceWindowTest, EveryExampleHasAGpuBranchThatRuns) {
    start_for("host-vulkan");
    for (const QString& name : example_names()) {
        window->document().start_from(name, example_text(name));
        const Shape small = name == "sharpen.cpp" ? Shape{{0, 256}, {0, 256}, {0, 3}} : Shape{{0, 256}, {0, 256}};
        window->top_bar().size_box().set_choice({SizeChoice::Kind::Given, small});
        window->submit();
        ASSERT_TRUE(settle()) << name.toStdString();
        EXPECT_TRUE(measured->lowered->nest.has_kernels) << name.toStdString();
        EXPECT_EQ(pane(PaneKind::Problems).message(), "No problems") << name.toStdString();
    }
}

} // namespace
} // namespace lw
