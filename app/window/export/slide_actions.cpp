#include "app/window/export/slide_actions.h"

#include "app/window/dialogs.h"
#include "app/window/export/export_dialogs.h"
#include "app/window/export/slide_exporter.h"
#include "app/window/main_window.h"
#include "app/window/menus.h"
#include "app/window/playback/player.h"
#include "app/window/workbench.h"
#include "views/common/style/icons.h"

#include <QAction>
#include <QFileInfo>
#include <QMessageBox>
#include <QProgressBar>
#include <QProgressDialog>
#include <QRegularExpression>

namespace lw {
namespace {

SlideSubject subject_in(MainWindow& window) {
    Player& player = window.player();
    SlideSubject subject{player.playhead().state(), window.request(), player.options()};
    if (!player.is_current()) {
        // Nobody has seen the offer to scale the factors, so it is taken, as the command takes it.
        subject.state.runners.clear();
        subject.options.scales_factors = true;
    } else if (!player.latest() || !player.latest()->replay) {
        // The Playhead has an older text's, and trying this one again tells what is wrong with it.
        subject.state.runners.clear();
    }
    return subject;
}

/// Gives whether the files are written. It reports a failure itself.
bool await_export(MainWindow& window, const QString& title, const std::function<void(SlideExporter&)>& start) {
    std::optional<QString> fault;
    QProgressDialog progress("Drawing…", "Cancel", 0, 0, &window);
    progress.setWindowTitle(title);
    progress.setMinimumWidth(380);
    // The dialog's own setValue would run the event loop, and the next frame with it.
    auto* bar = progress.findChild<QProgressBar*>();
    SlideExporter exporter;
    QObject::connect(&exporter, &SlideExporter::progressed, &progress, [&](int frames, int all_frames) {
        progress.setLabelText(QString("Drawing frame %1 of %2…").arg(frames + 1).arg(all_frames));
        bar->setMaximum(all_frames);
        bar->setValue(frames);
    });
    QObject::connect(&exporter, &SlideExporter::ended, &progress, [&](const QString& outcome) {
        fault = outcome;
        progress.accept();
    });
    start(exporter);
    progress.exec();
    exporter.cancel();
    if (fault && !fault->isEmpty()) {
        report_failure(&window, "The export has failed", *fault);
    }
    return fault && fault->isEmpty();
}

void export_gif_from(MainWindow& window) {
    window.player().playhead().pause();
    const QString title = "Export the Playback as a GIF";
    const QString path = choose_export_file(window, title, "gif");
    const auto start = [&](SlideExporter& exporter) {
        const auto film = [&window, &exporter, path] { exporter.start_gif(subject_in(window), path, {}); };
        if (Player& player = window.player(); player.is_racing() && !player.is_current()) {
            // Only the Player knows the rival, and it works only while its pane is in sight.
            QObject::connect(&player, &Player::arrived, &exporter, film, Qt::SingleShotConnection);
            window.workbench().bring_forward(PaneKind::Playback);
        } else {
            film();
        }
    };
    if (!path.isEmpty() && await_export(window, title, start)) {
        offer_to_open(window, "The playback is written to\n" + path, "&Open", path);
    }
}

bool may_replace(MainWindow& window, QStringList paths) {
    paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    QMessageBox box(QMessageBox::NoIcon, "Loopwright", "Replace these files?\n" + paths.join('\n'),
                    QMessageBox::Yes | QMessageBox::No, &window);
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(QMessageBox::No);
    return paths.isEmpty() || box.exec() == QMessageBox::Yes;
}

void export_svg_from(MainWindow& window, const std::shared_ptr<const LoweredResult>& latest) {
    const QString title = "Export the Nest, Stages and Order as SVG";
    QString stem = choose_export_file(window, title, "svg", false);
    if (stem.isEmpty()) {
        return;
    }
    stem.remove(QRegularExpression(R"((\.nest|\.stages|\.order)?\.svg$)"));
    QStringList paths;
    for (const char* subject : {"nest", "stages", "order"}) {
        paths.append(QString::fromStdString(slide_path(stem.toStdString(), subject)));
    }
    const auto start = [&](SlideExporter& exporter) {
        SlideSubject subject = subject_in(window);
        // The nest is the one that the Loops pane shows.
        subject.version = window.workbench().is_in_front(PaneKind::Playback) ? nullptr : latest;
        exporter.start_svg(std::move(subject), stem);
    };
    if (may_replace(window, paths) && await_export(window, title, start)) {
        offer_to_open(window, "The drawings are written to\n" + paths.join('\n'), "&Open the Folder",
                      QFileInfo(stem).path());
    }
}

} // namespace

void add_slide_exports(QMenu& menu, MainWindow& window) {
    QAction* gif = add_item(menu, "Export the Playback as a &GIF…", {}, [&window] { export_gif_from(window); });
    gif->setObjectName("export_gif");
    gif->setIconText("Export GIF");
    gif->setIcon(icon("download"));

    const auto latest = std::make_shared<std::shared_ptr<const LoweredResult>>();
    QObject::connect(&window.link(), &LiveLink::submitted, gif, [latest] { latest->reset(); });
    QObject::connect(&window.link(), &LiveLink::lowered, gif, [latest](const auto& result) { *latest = result; });
    add_item(menu, "Export the Nest, Stages and Order as &SVG…", {}, [&window, latest] {
        export_svg_from(window, *latest);
    })->setObjectName("export_svg");
}

} // namespace lw
