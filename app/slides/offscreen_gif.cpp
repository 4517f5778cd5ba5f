#include "app/slides/offscreen_gif.h"

#include "app/slides/film.h"
#include "views/common/style/theme.h"

#include <QApplication>
#include <QLoggingCategory>

namespace lw {
namespace {

PlayState state_for(const GifOrder& order) {
    static const std::map<std::string, Overlay> overlays{{"state", Overlay::State},
                                                         {"order", Overlay::Order},
                                                         {"recomputation", Overlay::Recomputation},
                                                         {"thread", Overlay::Thread},
                                                         {"reuse", Overlay::Reuse}};
    PlayState state{.overlay = overlays.at(order.overlay)};
    for (const auto& [title, playback] : order.runners) {
        state.runners.push_back({QString::fromStdString(title), playback});
    }
    return state;
}

} // namespace

std::string draw_gif_offscreen(const GifOrder& order) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // A desktop's theme plug-in would look for its display.
    qunsetenv("QT_QPA_PLATFORMTHEME");
    // Qt's warnings are about the desktop that it misses, which is not needed.
    QLoggingCategory::setFilterRules("*.warning=false");
    std::string program = "loopwright";
    std::array<char*, 2> words{program.data(), nullptr};
    int word_count = 1;
    const QApplication application(word_count, words.data());
    apply_theme(order.theme == SlideTheme::Light ? ThemeKind::Light : ThemeKind::Dark);

    Film film(state_for(order), order.film);
    PaletteChooser chooser;
    for (const Tick tick : film.samples()) {
        chooser.count(pixels_of(film.frame(tick)));
    }
    GifEncoder encoder(film.size().width(), film.size().height(), chooser.choose(theme_colours()));
    for (const Shot& shot : film.shots()) {
        encoder.add(pixels_of(film.frame(shot.tick)), shot.hundredths);
    }
    return encoder.finish();
}

} // namespace lw
