#include "app/window/bars/choices.h"

#include "app/window/dialogs.h"
#include "engine/target/target.h"
#include "views/common/format.h"
#include "views/common/icons.h"

#include <algorithm>

namespace lw {
namespace {

void set_up_box(QToolButton& box, const QString& name, const QString& icon_name) {
    box.setAccessibleName(name);
    box.setProperty("role", "box");
    box.setIcon(icon(icon_name));
    box.setIconSize({metrics::icon, metrics::icon});
    box.setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    box.setPopupMode(QToolButton::InstantPopup);
    box.setMenu(new QMenu('&' + name, &box));
}

void set_box_text(QToolButton& box, const QString& text) {
    // A style sheet cannot widen the gap after the icon.
    box.setText(' ' + text);
}

void add_choice(QMenu& menu, const QString& text, bool is_current, const std::function<void()>& choose) {
    QAction* action = menu.addAction(text, &menu, choose);
    action->setCheckable(true);
    action->setChecked(is_current);
}

/// What an empty target stands for.
std::string spelt_out(const std::string& target) {
    const std::string from_environment = qEnvironmentVariable("HL_TARGET").toStdString();
    if (!target.empty()) {
        return target;
    }
    return from_environment.empty() ? "host" : from_environment;
}

QString target_fault(const QString& text) {
    const ParsedTarget parsed = parse_target(text.toStdString());
    return QString::fromStdString(parsed.target ? why_cannot_run(*parsed.target).value_or("") : parsed.error);
}

QString widest_vectors(const Target& target) {
    const std::pair<const char*, const char*> sets[] = {
        {"avx512", "AVX-512"}, {"avx2", "AVX2"}, {"avx", "AVX"}, {"sse41", "SSE4.1"}};
    for (const auto& [feature, name] : sets) {
        if (target.implies(feature)) {
            return name;
        }
    }
    if (target.arch == "x86") {
        return "SSE2";
    }
    return target.arch == "arm" ? "NEON" : "";
}

/// Such as "host · AVX2" or "x86 · SSE4.1 · strict float".
QString describe_target(const std::string& text) {
    const std::optional<Target> target = parse_target(text).target;
    if (!target) {
        return QString::fromStdString(text);
    }
    QStringList parts{text.starts_with("host") ? "host" : QString::fromStdString(target->arch), widest_vectors(*target),
                      target->has("strict_float") ? "strict float" : ""};
    parts.removeAll(QString());
    return parts.join(" · ");
}

QString typed_form(const Shape& shape) {
    return QString::fromStdString(to_string(shape)).replace(" × ", ",");
}

/// Common sizes, with the output's own extents beyond the second.
std::vector<Shape> usual_sizes(const Shape& current) {
    if (current.size() == 1) {
        return {{{0, 1024}}, {{0, 65536}}, {{0, 1048576}}};
    }
    std::vector<Shape> sizes;
    if (!current.empty()) {
        for (const auto& [width, height] :
             {std::pair(256, 256), {640, 480}, {1024, 1024}, {1920, 1080}, {3840, 2160}}) {
            sizes.push_back(current);
            sizes.back()[0] = {0, width};
            sizes.back()[1] = {0, height};
        }
    }
    return sizes;
}

} // namespace

TargetBox::TargetBox() {
    set_up_box(*this, "Target", "cpu");
    connect(menu(), &QMenu::aboutToShow, this, &TargetBox::fill_menu);
}

void TargetBox::set_target(const std::string& target) {
    target_ = target;
    relabel();
}

void TargetBox::set_threads(int threads) {
    threads_ = threads;
    relabel();
}

void TargetBox::relabel() {
    const std::string text = spelt_out(target_);
    set_box_text(*this, describe_target(text) + (threads_ > 0 ? " · " + format_count(threads_, "thread") : ""));
    const std::optional<Target> target = parse_target(text).target;
    setToolTip(plain_tooltip(QString::fromStdString(target ? to_string(*target) : text) + " (Ctrl+T)"));
}

void TargetBox::fill_menu() {
    std::vector<std::string> targets{"host", "host-strict_float"};
    for (const char* features : {"-avx2-fma-f16c", "-sse41", ""}) {
        const std::string text = "x86-64-" + host_target().os + features;
        if (target_fault(QString::fromStdString(text)).isEmpty()) {
            targets.push_back(text);
        }
    }
    const std::string current = spelt_out(target_);
    if (std::ranges::count(targets, current) == 0) {
        targets.push_back(current);
    }
    menu()->clear();
    for (const std::string& target : targets) {
        add_choice(*menu(), describe_target(target), target == current, [this, target] { choose(target); });
    }
    menu()->addSeparator();
    menu()->addAction("&Other…", this, &TargetBox::ask_for_target);
}

void TargetBox::choose(const std::string& target) {
    set_target(target);
    emit chosen();
}

void TargetBox::ask_for_target() {
    const Question question{"Target", "A Halide target string, such as x86-64-linux-avx2-fma.",
                            QString::fromStdString(spelt_out(target_)), target_fault};
    if (const std::optional<QString> answer = ask(window(), question)) {
        choose(answer->toStdString());
    }
}

SizeBox::SizeBox() {
    set_up_box(*this, "Size", "aspect-ratio");
    setToolTip("The size of the output (Ctrl+E)");
    connect(menu(), &QMenu::aboutToShow, this, &SizeBox::fill_menu);
}

void SizeBox::set_choice(const SizeChoice& choice) {
    choice_ = choice;
    if (choice.kind == SizeChoice::Kind::Given) {
        set_box_text(*this, QString::fromStdString(to_string(choice.shape)));
    } else {
        set_box_text(*this, choice.kind == SizeChoice::Kind::Estimates ? "Estimates" : "Automatic");
    }
}

void SizeBox::set_outputs(const std::vector<Parameters::Buffer>& outputs) {
    shape_ = outputs.empty() ? Shape() : outputs.front().shape;
    if (!shape_.empty()) {
        set_box_text(*this, QString::fromStdString(to_string(shape_)));
    }
}

void SizeBox::fill_menu() {
    menu()->clear();
    const auto add = [this](const QString& text, const SizeChoice& choice) {
        add_choice(*menu(), text, choice == choice_, [this, choice] { choose(choice); });
    };
    add("&Automatic", {SizeChoice::Kind::Automatic});
    add("The &Estimates", {SizeChoice::Kind::Estimates});
    menu()->addSeparator();
    std::vector<Shape> sizes = usual_sizes(shape_);
    if (choice_.kind == SizeChoice::Kind::Given && std::ranges::count(sizes, choice_.shape) == 0) {
        sizes.push_back(choice_.shape);
    }
    for (const Shape& shape : sizes) {
        add(QString::fromStdString(to_string(shape)), {SizeChoice::Kind::Given, shape});
    }
    menu()->addSeparator();
    menu()->addAction("&Other…", this, &SizeBox::ask_for_size);
}

void SizeBox::choose(const SizeChoice& choice) {
    set_choice(choice);
    emit chosen();
}

void SizeBox::ask_for_size() {
    const auto read = [](QString text) {
        return parse_size(text.remove(' ').replace(QChar(u'×'), ',').replace('x', ',').toStdString());
    };
    const auto fault_of = [&](const QString& text) {
        return read(text) ? QString() : QString("That is not a list of positive whole numbers, such as 640,480.");
    };
    const Question question{"Size", "One extent for each dimension, such as 640,480,3. An entry may be MIN:EXTENT.",
                            typed_form(shape_), fault_of};
    if (const std::optional<QString> answer = ask(window(), question)) {
        choose(*read(*answer));
    }
}

} // namespace lw
