#include "app/window/main_window.h"

#include "app/window/advice/adviser.h"
#include "app/window/bars/status_bar.h"
#include "app/window/bars/top_bar.h"
#include "app/window/confirm/confirmation.h"
#include "app/window/cost/cost.h"
#include "app/window/documents/document.h"
#include "app/window/documents/examples.h"
#include "app/window/inputs/asking.h"
#include "app/window/menus.h"
#include "app/window/playback/player.h"
#include "app/window/playback/stand_in.h"
#include "app/window/programs/programs.h"
#include "app/window/project/choice_keeper.h"
#include "app/window/target/target_offer.h"
#include "app/window/workbench.h"
#include "engine/live/project/remembered.h"
#include "engine/live/project/request_files.h"
#include "engine/target/registry.h"
#include "views/editor/code_edit.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QDir>
#include <QMimeData>
#include <QScreen>

namespace lw {
namespace {

/// Longer than the gap between two keys of a word, and short enough to feel immediate.
constexpr std::chrono::milliseconds typing_pause{150};

/// On a screen without room for this, the window starts maximised.
constexpr QSize first_window_size(1600, 980);

QString dropped_file(const QMimeData& data) {
    return data.urls().size() == 1 ? data.urls().constFirst().toLocalFile() : QString();
}

bool is_data_file(const QString& path) {
    return QStringList{"png", "jpg", "jpeg", "npy"}.contains(QFileInfo(path).suffix().toLower());
}

} // namespace

MainWindow::MainWindow(const SessionOptions& options, QString settings_path)
    : options_(options), settings_path_(std::move(settings_path)), settings_(load_settings(settings_path_)),
      link_(options), devices_(options), offer_(new TargetOffer(link_, this)) {
    apply_theme(settings_.theme);
    top_bar_ = new TopBar(link_, devices_);
    workbench_ = new Workbench(link_, selection_);
    status_bar_ = new StatusBar(link_);
    document_ = std::make_unique<Document>(workbench_->sources());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(top_bar_);
    layout->addWidget(workbench_, 1);
    layout->addWidget(status_bar_);
    setAcceptDrops(true);

    stand_in_ = std::make_unique<StandIn>(*this);
    player_ = std::make_unique<Player>(*this);
    connect_parts();
    add_menus(*this);
    add_cost(*this, options);
    add_advice(*this);
    keep_choices(*this);
    add_program_support(*this);
    add_confirmation(*this);
    add_asking(*this);
    top_bar_->add_offer(offer_);
    workbench_->add_offer(offer_);
    apply_editor_settings();
    workbench_->restore(settings_.splitters);
    if (!restoreGeometry(settings_.geometry)) {
        const QSize roomy = screen()->availableSize() * 0.92;
        resize(roomy.boundedTo(first_window_size));
        if (size() != first_window_size) {
            setWindowState(Qt::WindowMaximized);
        }
    }
}

MainWindow::~MainWindow() {
    // The views refer to members, which would otherwise go first.
    document_.reset();
    delete workbench_;
}

void MainWindow::connect_parts() {
    SourceTabs& sources = workbench_->sources();
    typing_pause_.setSingleShot(true);
    connect(&typing_pause_, &QTimer::timeout, this, &MainWindow::submit);
    connect(&sources, &SourceTabs::edited, this, [this] { typing_pause_.start(typing_pause); });
    connect(&sources, &SourceTabs::front_changed, this, &MainWindow::show_cursor);
    sources.for_all(this, [this](CodeEdit& code) {
        connect(&code, &QPlainTextEdit::cursorPositionChanged, this, &MainWindow::show_cursor);
    });
    connect(workbench_, &Workbench::files_read, document_.get(), &Document::show_files);
    // Not at once, since others may have yet to hear of the result that led to it.
    connect(document_.get(), &Document::outdated, this, [this] { typing_pause_.start(0); });
    connect(&top_bar_->target_box(), &TargetBox::chosen, this, &MainWindow::submit);
    connect(offer_, &TargetOffer::taken, &top_bar_->target_box(), &TargetBox::choose);
    connect(&top_bar_->size_box(), &SizeBox::chosen, this, &MainWindow::submit);
    connect(workbench_, &Workbench::binding_changed, this, &MainWindow::bind);
    connect(workbench_, &PaneLayout::dividers_moved, this,
            [this] { top_bar_->align_total(workbench_->first_divider()); });
    connect(&selection_, &Selection::changed, this, &MainWindow::show_selection);
    connect(&link_, &LiveLink::lowered, this, [this](const auto& result) {
        const auto& inputs = result->parameters.inputs;
        first_input_ = inputs.empty() ? QString() : QString::fromStdString(inputs.front().name);
    });
    connect(document_.get(), &Document::replaced, this, &MainWindow::begin_document);
    connect(document_.get(), &Document::status_changed, this, &MainWindow::show_document_status);
    connect(document_.get(), &Document::file_used, this, [this](const QString& path) {
        Settings settings = settings_;
        settings.add_recent_file(path);
        set_settings(settings);
    });
}

void MainWindow::start(const Request& request, const TextFile& file) {
    first_choices_ = request;
    top_bar_->target_box().set_target(request.target);
    if (request.path.empty()) {
        document_->load_unsaved(default_example, example_text(default_example));
    } else {
        document_->load(QString::fromStdString(request.path), file);
    }
}

void MainWindow::begin_document() {
    const Request remembered =
        document_->path().isEmpty() ? Request() : recall_choices(document_->path().toStdString());
    choices_ = with_remembered(std::exchange(first_choices_, std::nullopt).value_or(Request()), remembered);
    first_input_.clear();
    top_bar_->size_box().set_choice(choices_.size);
    top_bar_->forget_results();
    workbench_->forget_results();
    workbench_->code().setFocus();
    show_cursor();
    submit();
}

Request MainWindow::request() const {
    Request request = choices_;
    request.path = (document_->path().isEmpty() ? document_->name() : document_->path()).toStdString();
    request.text = workbench_->code().text().toStdString();
    request.files = document_->other_texts();
    request.target = top_bar_->target_box().target();
    request.size = top_bar_->size_box().choice();
    request.goal = Goal::Measure;
    request.checking = Checking::SmallSize;
    return request;
}

bool MainWindow::set_choices(const Request& wanted) {
    const auto spelling = [](const std::string& text) {
        const std::optional<Target> target = facts_of_target(text).target;
        return target ? short_string(*target) : text;
    };
    const Request now = request();
    const bool has_other_target = spelling(wanted.target) != spelling(now.target);
    if (has_other_target) {
        top_bar_->target_box().set_target(spelling(wanted.target));
    }
    if (wanted.size != now.size) {
        top_bar_->size_box().set_choice(wanted.size);
    }
    choices_.bindings = wanted.bindings;
    choices_.generator = wanted.generator;
    choices_.pipeline = wanted.pipeline;
    choices_.project = wanted.project;
    return has_other_target || wanted.size != now.size || !has_same_choices(wanted, now);
}

bool MainWindow::is_at(const Request& version) const {
    return version.project == choices_.project && workbench_->sources().hold(version);
}

bool MainWindow::take_source(const Request& version) {
    const Request before = request();
    choices_.project = version.project;
    const auto follow_undo = [this, was = before.project, now = version.project](bool is_undone) {
        if (choices_.project == (is_undone ? now : was)) {
            choices_.project = is_undone ? was : now;
        }
    };
    document_->take_texts(version, follow_undo);
    const bool is_new = !has_same_source(before, request());
    if (is_new) {
        submit();
    }
    return is_new;
}

void MainWindow::submit() {
    typing_pause_.stop();
    link_.submit(request());
}

void MainWindow::replace_text(const QString& text) {
    workbench_->code().apply_text(text);
    if (typing_pause_.isActive()) {
        submit();
    }
}

void MainWindow::bind(const QString& name, const QString& value) {
    if (value.isEmpty()) {
        choices_.bindings.erase(name.toStdString());
    } else {
        choices_.bindings[name.toStdString()] = value.toStdString();
    }
    link_.submit_in_turn(request());
}

void MainWindow::set_settings(const Settings& settings) {
    if (settings.theme != settings_.theme) {
        apply_theme(settings.theme);
    }
    settings_ = settings;
    apply_editor_settings();
    try {
        save_settings(settings_path_, settings_);
    } catch (const FileError& error) {
        // Not worth a dialog at each change: the settings hold until the window closes.
        qWarning("loopwright: %s", error.what());
    }
}

void MainWindow::apply_editor_settings() {
    workbench_->sources().change_look([this](SourceTabs::Look& look) {
        look.font_size = settings_.font_size;
        look.wraps = settings_.wrap_lines;
    });
}

void MainWindow::show_document_status() {
    const QString mark = document_->is_modified() ? " •" : "";
    QString whereabouts =
        document_->path().isEmpty() ? document_->name() + " (not saved to a file)" : document_->path();
    if (whereabouts.startsWith(QDir::homePath() + '/')) {
        whereabouts.replace(0, QDir::homePath().size(), "~");
    }
    setWindowTitle(document_->name() + mark + " – Loopwright");
    top_bar_->set_title(document_->whereabouts().isEmpty() ? whereabouts : document_->whereabouts());
}

void MainWindow::show_selection() {
    const Selected& selected = selection_.current();
    const Roster& roster = selection_.roster();
    std::string name;
    if (selected.stage && selected.stage.index < roster.stages.size()) {
        name = roster.stages[selected.stage].name;
    } else if (selected && selected.func.index < roster.funcs.size()) {
        name = roster.funcs[selected.func].name;
    }
    status_bar_->set_selected(QString::fromStdString(name));
}

void MainWindow::show_cursor() {
    const QTextCursor cursor = workbench_->sources().front().code().textCursor();
    status_bar_->set_cursor(cursor.blockNumber() + 1, cursor.positionInBlock() + 1);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!document_->may_discard()) {
        event->ignore();
        return;
    }
    Settings settings = settings_;
    settings.geometry = saveGeometry();
    settings.splitters = workbench_->save();
    set_settings(settings);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    const QString path = dropped_file(*event->mimeData());
    if (!path.isEmpty() && (!is_data_file(path) || !first_input_.isEmpty())) {
        event->acceptProposedAction();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    const QString path = dropped_file(*event->mimeData());
    event->acceptProposedAction();
    if (is_data_file(path)) {
        bind(first_input_, path);
    } else {
        // Later, since the program that the file came from waits until this returns, and opening may ask a question.
        QTimer::singleShot(0, this, [this, path] { document_->open(path); });
    }
}

} // namespace lw
