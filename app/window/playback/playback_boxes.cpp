#include "app/window/playback/playback_boxes.h"

#include "app/window/dialogs.h"
#include "app/window/documents/document.h"
#include "app/window/main_window.h"
#include "app/window/playback/player.h"
#include "app/window/workbench.h"
#include "engine/live/project/request_files.h"
#include "engine/lower/lower.h"
#include "views/common/text/format.h"
#include "views/history/history_view.h"

#include <QFileDialog>

#include <algorithm>
#include <ranges>

namespace lw {
namespace {

constexpr int most_listed_versions = 20;

/// With the extents of `current` beyond the second.
std::vector<Shape> small_sizes(const Shape& current) {
    if (current.size() == 1) {
        return {{{0, 8}}, {{0, 10}}, {{0, 16}}, {{0, 32}}, {{0, 64}}};
    }
    std::vector<Shape> sizes;
    if (!current.empty()) {
        for (const auto& [width, height] :
             {std::pair(4, 4), {8, 8}, {10, 6}, {12, 12}, {16, 16}, {32, 32}, {64, 64}, {256, 256}}) {
            sizes.push_back(current);
            sizes.back()[0] = {0, width};
            sizes.back()[1] = {0, height};
        }
    }
    return sizes;
}

bool has_loop_of_kind(const std::shared_ptr<const Playback>& playback, LoopKind kind) {
    return playback && playback->lowered &&
           std::ranges::any_of(playback->lowered->lowered->tree, [&](const Place& place) {
               return place.kind == PlaceKind::Loop && place.loop_kind == kind;
           });
}

RivalOf rival_with(PlaybackOptions::Schedule schedule) {
    return [schedule](Request&, PlaybackOptions& options) { options.schedule = schedule; };
}

} // namespace

PlayedSizeBox::PlayedSizeBox(Player& player) : ChoiceBox("Size of the Playback", "aspect-ratio"), player_(player) {
    setToolTip("The size that is played (Ctrl+E). Times are taken at the document's own");
    setFocusPolicy(Qt::TabFocus);
    const auto label = [this] {
        set_label(shape().empty() ? "Automatic" : QString::fromStdString(to_string(shape())));
    };
    label();
    connect(&player, &Player::arrived, this, label);
    connect(menu(), &QMenu::aboutToShow, this, &PlayedSizeBox::fill_menu);
}

Shape PlayedSizeBox::shape() const {
    const std::vector<Runner>& runners = player_.playhead().state().runners;
    if (!runners.empty()) {
        return runners.front().playback->size;
    }
    return player_.latest() && !player_.latest()->size.empty() ? player_.latest()->size : player_.options().size;
}

void PlayedSizeBox::fill_menu() {
    menu()->clear();
    const Shape chosen = player_.options().size;
    add_choice("&Automatic", chosen.empty(), [this] { player_.choose_size({}); });
    menu()->addSeparator();
    std::vector<Shape> sizes = small_sizes(shape());
    if (!chosen.empty() && std::ranges::count(sizes, chosen) == 0) {
        sizes.push_back(chosen);
    }
    for (const Shape& size : sizes) {
        add_choice(QString::fromStdString(to_string(size)), size == chosen,
                   [this, size] { player_.choose_size(size); });
    }
    menu()->addSeparator();
    menu()->addAction("&Other…", this, [this] {
        if (const std::optional<SizeChoice> choice = ask_for_extents(window(), "12,8", shape())) {
            player_.choose_size(choice->shape);
        }
    });
}

PlayedThreadsBox::PlayedThreadsBox(Player& player) : ChoiceBox("Threads of the Playback", "list"), player_(player) {
    setToolTip("How many threads share a parallel loop, and how many blocks of a kernel run at once");
    setFocusPolicy(Qt::TabFocus);
    connect(&player, &Player::arrived, this, &PlayedThreadsBox::follow);
    connect(menu(), &QMenu::aboutToShow, this, [this] {
        menu()->clear();
        for (const int threads : {1, 2, 3, 4, 6, 8}) {
            add_choice(QString("&%1 at Once").arg(threads), threads == player_.options().threads, [this, threads] {
                PlaybackOptions options = player_.options();
                options.threads = threads;
                player_.set_options(options);
            });
        }
    });
}

void PlayedThreadsBox::follow() {
    const auto has = [this](LoopKind kind) {
        return std::ranges::any_of(player_.playhead().state().runners,
                                   [kind](const Runner& runner) { return has_loop_of_kind(runner.playback, kind); });
    };
    set_label(format_count(player_.options().threads, has(LoopKind::Parallel) ? "thread" : "block"));
    setVisible(has(LoopKind::Parallel) || has(LoopKind::GpuBlock));
}

RaceBox::RaceBox(MainWindow& window)
    : ChoiceBox("Race Two Schedules", "layout-split"), window_(window), player_(window.player()) {
    setToolTip("Play another schedule beside this one, at the same size (Ctrl+Shift+R)");
    setFocusPolicy(Qt::TabFocus);
    const auto label = [this] { set_label(player_.is_racing() ? "Racing" : "Race two schedules"); };
    label();
    connect(&player_, &Player::options_changed, this, label);
    connect(menu(), &QMenu::aboutToShow, this, &RaceBox::fill_menu);
}

void RaceBox::fill_menu() {
    using Schedule = PlaybackOptions::Schedule;
    menu()->clear();
    const auto add = [this](const QString& text, const QString& title, const RivalOf& rival_of) {
        add_choice(text, player_.rival_title() == title, [this, title, rival_of] { player_.race(title, rival_of); });
    };
    add("Against &No Schedule", "No schedule", rival_with(Schedule::None));
    add("Against All at the &Root", "All at the root", rival_with(Schedule::AllAtRoot));
    add("Against This &Text, While You Edit On", "Before your edits",
        [now = window_.request()](Request& request, PlaybackOptions&) {
            request.text = now.text;
            request.files = now.files;
            request.project = now.project;
        });
    add_versions();
    menu()->addAction("Against Another &File…", this, &RaceBox::choose_file);
    menu()->addSeparator();
    menu()->addAction("&End the Race", &player_, &Player::end_race)->setEnabled(player_.is_racing());
}

void RaceBox::add_versions() {
    const auto race = [this](const QString& title, const std::shared_ptr<const Version>& version) {
        return [this, title, version] {
            player_.race(title, [version](Request& request, PlaybackOptions&) { request = version->request; });
        };
    };
    const VersionList& list = window_.workbench().view<HistoryView>(PaneKind::History).versions();
    if (const VersionEntry* baseline = list.find(list.baseline)) {
        const QString title = "The baseline, " + version_name(list.baseline);
        add_choice("Against the &Baseline", player_.rival_title() == title, race(title, baseline->version));
    } else {
        menu()->addAction("Against the Baseline (None Is Pinned)")->setEnabled(false);
    }
    qDeleteAll(menu()->findChildren<QMenu*>());
    QMenu* versions = menu()->addMenu("Against a &Version");
    versions->setEnabled(!list.entries.empty());
    for (const VersionEntry& entry : list.entries | std::views::reverse | std::views::take(most_listed_versions)) {
        const QString name = version_name(entry.version->number);
        const QString summary = QString::fromStdString(entry.version->summary).left(60).replace('&', "&&");
        versions->addAction(name + "   " + summary + '\t' + format_time(entry.version->run_ms), this,
                            race(name, entry.version));
    }
}

void RaceBox::choose_file() {
    const QString path =
        QFileDialog::getOpenFileName(&window_, "Race Against", QFileInfo(window_.document().path()).path(),
                                     "C++ (*.cpp *.cc *.cxx *.h *.hpp);;All files (*)");
    if (path.isEmpty()) {
        return;
    }
    try {
        const Request other{.path = path.toStdString(), .text = read_text_file(path).text.toStdString()};
        player_.race(QFileInfo(path).fileName(), [other](Request& request, PlaybackOptions&) {
            request.project = project_beside(request.project, other.path, request.path);
            request.path = other.path;
            request.text = other.text;
        });
    } catch (const FileError& error) {
        report_failure(&window_, "The file was not opened", error.what());
    }
}

} // namespace lw
