#pragma once

#include "app/window/documents/settings.h"
#include "app/window/live_link.h"
#include "app/window/target/device_finder.h"
#include "views/common/selection/selection.h"

#include <QWidget>

namespace lw {

class Document;
class Player;
class StandIn;
class StatusBar;
class TargetOffer;
class TopBar;
class Workbench;
struct TextFile;

/// The IDE: one document, which every pause in typing sends round the live loop.
class MainWindow : public QWidget {
public:
    MainWindow(const SessionOptions& options, QString settings_path);
    ~MainWindow() override;

    /// Starts on the file that a request names, or without one on the default example, with the request's choices.
    void start(const Request& request, const TextFile& file);
    /// The text and the choices as they are now.
    Request request() const;
    /// Sends that request.
    void submit();
    /// As one undo step, and sends it.
    void replace_text(const QString& text);

    /// Whether the editors and the project are as in the request.
    bool is_at(const Request& version) const;
    /// Takes the texts of a version as one undo step, and its project. If any is new, it sends them and says so.
    bool take_source(const Request& version);

    /// Takes the size, bindings, project, pipeline and target of a request, without sending them. Gives whether any is
    /// new.
    bool set_choices(const Request& wanted);
    const SessionOptions& options() const { return options_; }

    const Settings& settings() const { return settings_; }
    /// Applies and stores them.
    void set_settings(const Settings& settings);

    LiveLink& link() { return link_; }
    Selection& selection() { return selection_; }
    Document& document() const { return *document_; }
    Workbench& workbench() const { return *workbench_; }
    TargetOffer& offer() const { return *offer_; }
    TopBar& top_bar() const { return *top_bar_; }
    StatusBar& status_bar() const { return *status_bar_; }
    Player& player() const { return *player_; }
    StandIn& stand_in() const { return *stand_in_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void connect_parts();
    void begin_document();
    void bind(const QString& name, const QString& value);
    void show_document_status();
    void show_selection();
    void show_cursor();
    void apply_editor_settings();

    SessionOptions options_;
    QString settings_path_;
    Settings settings_;
    LiveLink link_;
    Selection selection_;
    DeviceFinder devices_;
    TargetOffer* offer_;
    TopBar* top_bar_ = nullptr;
    Workbench* workbench_ = nullptr;
    StatusBar* status_bar_ = nullptr;
    std::unique_ptr<Document> document_;
    std::unique_ptr<StandIn> stand_in_;
    std::unique_ptr<Player> player_;
    QTimer typing_pause_;
    /// The bindings, the project and the choice of pipeline. The rest of a request comes from the editors and the
    /// toolbar.
    Request choices_;
    /// The choices that the command line made for the first document.
    std::optional<Request> first_choices_;
    /// The first buffer input, which a dropped picture is bound to.
    QString first_input_;
};

} // namespace lw
