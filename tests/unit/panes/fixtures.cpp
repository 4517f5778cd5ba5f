#include "tests/unit/panes/fixtures.h"

#include "views/common/style/theme.h"

#include <QApplication>
#include <QKeyEvent>
#include <QWidget>

namespace lw {
namespace {

class OffscreenApplication : public testing::Environment {
public:
    void SetUp() override {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        application_ = std::make_unique<QApplication>(count_, arguments_);
        apply_theme(ThemeKind::Dark);
    }
    void TearDown() override { application_.reset(); }

private:
    char name_[6] = "panes";
    char* arguments_[2] = {name_, nullptr};
    int count_ = 1;
    std::unique_ptr<QApplication> application_;
};

[[maybe_unused]] const testing::Environment* const application =
    testing::AddGlobalTestEnvironment(new OffscreenApplication);

Nest::Node node_of(int place, StageId stage, const std::string& role) {
    const std::string name = stage == BlurFixture::blur_x ? "blur_x" : "blur_y";
    return {.place = {place},
            .timed = {place},
            .key = name + " " + role,
            .stage = stage,
            .func = {stage.index},
            .name = name};
}

} // namespace

Nest::Node loop_node(int place, StageId stage, LoopKind kind, const std::string& name, std::vector<Nest::Node> body) {
    Nest::Node node = node_of(place, stage, name);
    node.what = Nest::Loop{.kind = kind, .name = name, .trips = 8, .points = 64};
    node.children = std::move(body);
    return node;
}

Nest::Node compute_node(int place, StageId stage) {
    Nest::Node node = node_of(place, stage, "values");
    node.what = Nest::Compute{"computes 1 row"};
    return node;
}

BlurFixture::BlurFixture() {
    Nest::Node storage = node_of(1, blur_x, "storage");
    storage.what = Nest::Allocation{.type = "u16", .extents = {64, 4}, .bytes = 512, .folded = true, .folded_from = 10};
    const auto row = [](int place, StageId stage, const std::string& name) {
        return loop_node(place, stage, LoopKind::Serial, name,
                         {loop_node(place + 1, stage, LoopKind::Vector, "lane", {compute_node(place + 2, stage)})});
    };
    const Nest::Node rows = loop_node(2, blur_y, LoopKind::Serial, "yi", {row(3, blur_x, "x"), row(6, blur_y, "xi")});
    nest->roots.push_back(loop_node(0, blur_y, LoopKind::Parallel, "yo", {storage, rows}));

    const Profile::Part first{blur_x, {0}, 2};
    const Profile::Part second{blur_y, {1}, 6};
    *profile = {
        .total_ms = 10,
        .idle_ms = 2,
        .samples = 1000,
        .threads = 2,
        .stages = {{blur_x, {0}, "blur_x", 2}, {blur_y, {1}, "blur_y", 6}},
        .places = {
            {{0}, {8, {first, second}}}, {{2}, {8, {first, second}}}, {{3}, {2, {first}}}, {{6}, {6, {second}}}}};

    Roster roster;
    for (const Profile::Stage& stage : profile->stages) {
        roster.stages.add({stage.name, roster.funcs.add({stage.name, stage.func.index})});
    }
    selection.set_roster(std::move(roster));
}

void show_at(QWidget& widget, int width, int height) {
    widget.resize(width, height);
    widget.show();
    QApplication::processEvents();
}

void click(QWidget& widget, int x, int y) {
    for (const QEvent::Type type : {QEvent::MouseButtonPress, QEvent::MouseButtonRelease}) {
        QMouseEvent event(type, QPointF(x, y), widget.mapToGlobal(QPointF(x, y)), Qt::LeftButton,
                          type == QEvent::MouseButtonPress ? Qt::LeftButton : Qt::NoButton, {});
        QApplication::sendEvent(&widget, &event);
    }
}

void press(QWidget& widget, Qt::Key key, Qt::KeyboardModifiers modifiers) {
    QKeyEvent event(QEvent::KeyPress, key, modifiers);
    QApplication::sendEvent(&widget, &event);
}

} // namespace lw
