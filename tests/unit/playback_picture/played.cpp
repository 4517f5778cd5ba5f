#include "tests/unit/playback_picture/played.h"

#include "views/common/style/theme.h"

#include <QApplication>

namespace lw::board {
namespace {

class OffscreenPictures : public testing::Environment {
public:
    void SetUp() override {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        application_ = std::make_unique<QApplication>(count_, arguments_);
        apply_theme(ThemeKind::Light);
    }
    void TearDown() override { application_.reset(); }

private:
    char name_[8] = "picture";
    char* arguments_[2] = {name_, nullptr};
    int count_ = 1;
    std::unique_ptr<QApplication> application_;
};

[[maybe_unused]] const testing::Environment* const application =
    testing::AddGlobalTestEnvironment(new OffscreenPictures);

} // namespace

Points points_in(int x, int y, int columns, int rows) {
    Points points;
    for (int i = 0; i < columns * rows; ++i) {
        points.insert({x + i % columns, y + i / columns});
    }
    return points;
}

std::string blur_with(const std::string& schedule) {
    return R"(ImageParam input(UInt(8), 2, "input");
Var x("x"), y("y"), xo("xo"), yo("yo"), xi("xi"), yi("yi");
Func wide("wide"), blur_x("blur_x"), blur_y("blur_y");
wide(x, y) = cast<uint16_t>(input(x, y));
blur_x(x, y) = (wide(x, y) + wide(x + 1, y) + wide(x + 2, y)) / 3;
blur_y(x, y) = (blur_x(x, y) + blur_x(x, y + 1) + blur_x(x, y + 2)) / 3;
)" + schedule;
}

std::string copy_with(const std::string& schedule) {
    return R"(Var x("x"), y("y"), xo("xo"), xi("xi");
Func f("f"), out("out");
f(x, y) = x + 10 * y;
out(x, y) = f(x, y);
)" + schedule;
}

Runner runner_of(const std::string& text, const std::vector<int>& size, const std::string& target, bool scales) {
    PlaybackOptions options{.scales_factors = scales, .with_listing = false};
    for (const int extent : size) {
        options.size.push_back({0, extent});
    }
    auto playback = std::make_shared<const Playback>(
        make_playback({.path = "played.cpp", .text = text, .target = target}, options));
    if (!playback->replay) {
        std::string why = playback->problem;
        for (const Diagnostic& diagnostic : playback->diagnostics) {
            why += "\n" + render(diagnostic, *playback->sources);
        }
        throw std::runtime_error(why);
    }
    return {.playback = std::move(playback)};
}

Played::Played(const std::string& text, const std::vector<int>& size, const std::string& target)
    : state{.runners = {runner_of(text, size, target)}} {
    seek(0);
}

GridId Played::grid(const std::string& name) const {
    const auto found = std::ranges::find(trace().grids, name, &Trace::Grid::name);
    if (found == trace().grids.end()) {
        throw std::runtime_error("no grid " + name);
    }
    return {int32_t(found - trace().grids.begin())};
}

CellId Played::cell(const std::string& name, const std::vector<int32_t>& point) const {
    return trace()[grid(name)].cell_at(point);
}

void Played::seek(const std::string& name, const std::vector<int32_t>& point, int store) {
    seek(trace()[state.runners.front().playback->replay->stores_of(cell(name, point))[store]].tick);
}

void Played::seek(Tick tick) {
    state.tick = tick;
    list = board.draw_list(state, size);
}

const CellMark& Played::mark(const std::string& name, const std::vector<int32_t>& point) const {
    const auto found = std::ranges::find(layer().cells, cell(name, point), &CellMark::cell);
    if (found == layer().cells.end()) {
        throw std::runtime_error("that cell of " + name + " is not drawn");
    }
    return *found;
}

Points Played::where(const std::string& name, const std::function<bool(const CellMark&)>& holds) const {
    Points points;
    const GridId id = grid(name);
    for (const CellMark& mark : layer().cells) {
        if (trace().grid_of(mark.cell) == id && holds(mark)) {
            const std::vector<int32_t> point = trace()[id].point_of(mark.cell);
            points.insert({point.empty() ? 0 : point[0], point.size() < 2 ? 0 : point[1]});
        }
    }
    return points;
}

Points Played::with_look(const std::string& name, CellMark::Look look) const {
    return where(name, [&](const CellMark& mark) { return mark.look == look; });
}

std::vector<Points> Played::outlined(const std::string& name, Outline::Kind kind) const {
    std::vector<Points> all;
    for (const Outline& outline : layer().outlines) {
        if (outline.kind == kind && outline.grid == grid(name)) {
            all.push_back(where(name, [&](const CellMark& mark) { return outline.box.contains(mark.box.center()); }));
        }
    }
    return all;
}

int Played::count_of(const QString& words) const {
    auto count = std::ranges::count(list.frame.labels, words, &Label::text);
    for (const DrawList::OfRunner& runner : list.runners) {
        count += std::ranges::count(runner.layer.labels, words, &Label::text);
    }
    return int(count);
}

} // namespace lw::board
