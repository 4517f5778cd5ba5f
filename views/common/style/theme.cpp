#include "views/common/style/theme.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"

#include <QApplication>
#include <QFile>
#include <QMap>
#include <QPalette>
#include <QProxyStyle>

#include <algorithm>

namespace lw {
namespace {

Theme dark_theme() {
    return {.kind = ThemeKind::Dark,
            .window = 0x101217,
            .pane = 0x171A21,
            .raised = 0x20242E,
            .selection = 0x1F2E49,
            .line = 0x2C313D,
            .edge = 0x6B7488,
            .text = 0xE4E8F0,
            .muted = 0xAAB2C2,
            .faint = 0x929BAD,
            .accent = 0x86B4FF,
            .on_accent = 0x101217,
            .good = 0x62D3A0,
            .warn = 0xF0BC5E,
            .bad = 0xFF8F88,
            .keyword = 0xB9A8F5,
            .call = 0x93C5EE,
            .number = 0xE6BE94,
            .stages = {0xC3CDCE, 0x61CCFF, 0xE19128, 0x08AF81, 0xE8DD5A, 0xC879AF, 0x8E7EF6},
            .heats = {0x2E2530, 0x4E2B36, 0x7C3438, 0xAC4030, 0xFF9A5C}};
}

Theme light_theme() {
    return {.kind = ThemeKind::Light,
            .window = 0xEEF0F4,
            .pane = 0xFFFFFF,
            .raised = 0xF5F6F9,
            .selection = 0xE3EDFD,
            .line = 0xDADEE6,
            .edge = 0x838C9D,
            .text = 0x1A1F2B,
            .muted = 0x485163,
            .faint = 0x5E6778,
            .accent = 0x1F5BC9,
            .on_accent = 0xFFFFFF,
            .good = 0x0E7249,
            .warn = 0x8A5700,
            .bad = 0xB92B27,
            .keyword = 0x6B3FC0,
            .call = 0x17609C,
            .number = 0x96500F,
            .stages = {0x4D4F63, 0x2492E9, 0xCF7800, 0x077954, 0x6A5900, 0xC372AB, 0x522CC6},
            .heats = {0xFDF0E4, 0xFBD9BC, 0xF7B488, 0xEE8657, 0xB5361C}};
}

Theme& theme_in_force() {
    static Theme current = dark_theme();
    return current;
}

/// The least share of each step of heat but the first.
constexpr std::array heat_steps{0.02, 0.05, 0.10, 0.15};

/// The behaviour of the standard controls that a style sheet cannot set.
class QuietStyle : public QProxyStyle {
public:
    QuietStyle() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        switch (hint) {
        case SH_DialogButtonBox_ButtonsHaveIcons:
        case SH_ComboBox_Popup:
        case SH_EtchDisabledText:
            return 0;
        case SH_UnderlineShortcut:
            return QGuiApplication::keyboardModifiers().testFlag(Qt::AltModifier) ? 1 : 0;
        case SH_Slider_AbsoluteSetButtons:
            return Qt::LeftButton;
        default:
            return QProxyStyle::styleHint(hint, option, widget, result);
        }
    }

    /// Those of the file dialog, on a desktop that has none of its own.
    QIcon standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const override {
        static const QMap<StandardPixmap, QString> names{
            {SP_ArrowBack, "arrow-left"},        {SP_ArrowForward, "arrow-right"},
            {SP_FileDialogToParent, "arrow-up"}, {SP_FileDialogNewFolder, "folder-plus"},
            {SP_FileDialogListView, "grid"},     {SP_FileDialogDetailedView, "list-ul"},
        };
        return names.contains(which) ? icon(names[which]) : QProxyStyle::standardIcon(which, option, widget);
    }
};

QPalette palette_of(const Theme& t) {
    QPalette palette(t.text, t.raised, t.raised, t.line, t.line, t.text, t.text, t.pane, t.pane);
    palette.setColor(QPalette::AlternateBase, t.raised);
    palette.setColor(QPalette::Highlight, t.tint(t.accent, 0.35));
    palette.setColor(QPalette::HighlightedText, t.text);
    palette.setColor(QPalette::PlaceholderText, t.faint);
    palette.setColor(QPalette::Link, t.accent);
    palette.setColor(QPalette::ToolTipBase, t.raised);
    palette.setColor(QPalette::ToolTipText, t.text);
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, role, t.edge);
    }
    return palette;
}

QString style_sheet_of(const Theme& t) {
    QFile file(":/style/controls.qss");
    file.open(QFile::ReadOnly);
    QString sheet = QString::fromUtf8(file.readAll());
    const std::pair<const char*, QColor> tokens[] = {{"@window", t.window},
                                                     {"@pane", t.pane},
                                                     {"@raised", t.raised},
                                                     {"@selection", t.selection},
                                                     {"@line", t.line},
                                                     {"@edge", t.edge},
                                                     {"@text", t.text},
                                                     {"@muted", t.muted},
                                                     {"@faint", t.faint},
                                                     {"@accent", t.accent},
                                                     {"@bad", t.bad},
                                                     {"@on_accent", t.on_accent},
                                                     {"@control", t.kind == ThemeKind::Dark ? t.raised : t.pane},
                                                     {"@handle", t.tint(t.edge, 0.5)}};
    for (const auto& [name, color] : tokens) {
        sheet.replace(name, color.name());
    }
    return sheet;
}

} // namespace

QColor Theme::heat(double share) const {
    return heats[std::upper_bound(heat_steps.begin(), heat_steps.end(), share) - heat_steps.begin()];
}

QColor Theme::on_heat(double share) const {
    return share >= heat_steps.back() ? on_accent : text;
}

QColor Theme::tint(const QColor& color, double amount) const {
    const auto mix = [amount](int from, int to) { return qRound(from + (to - from) * amount); };
    return {mix(pane.red(), color.red()), mix(pane.green(), color.green()), mix(pane.blue(), color.blue())};
}

const Theme& theme() {
    return theme_in_force();
}

void apply_theme(ThemeKind kind) {
    theme_in_force() = kind == ThemeKind::Dark ? dark_theme() : light_theme();
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle(new QuietStyle);
        QApplication::setFont(ui_font());
    }
    QApplication::setPalette(palette_of(theme()));
    qApp->setStyleSheet(style_sheet_of(theme()));
}

} // namespace lw
