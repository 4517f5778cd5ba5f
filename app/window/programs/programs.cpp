#include "app/window/programs/programs.h"

#include "app/window/bars/top_bar.h"
#include "app/window/legwork.h"
#include "app/window/main_window.h"
#include "app/window/programs/output_feed.h"
#include "app/window/programs/pipeline_box.h"
#include "app/window/workbench.h"
#include "engine/front/program_facts.h"

#include <algorithm>

namespace lw {
namespace {

/// Keeps the list of a document's pipelines, and moves between them.
class PipelinePicker : public QObject {
public:
    explicit PipelinePicker(MainWindow& window) : QObject(&window.workbench()), window_(window), box_(new PipelineBox) {
        window.top_bar().add_pipeline_box(box_);
        QMenu& menu = window.top_bar().menu("&Pipeline");
        QAction* first = menu.actions().constFirst();
        const auto add = [&](const QString& text, const QString& keys, const std::function<void()>& act) {
            auto* action = new QAction(text, this);
            action->setShortcut(keys);
            connect(action, &QAction::triggered, this, act);
            menu.insertAction(first, action);
            return action;
        };
        actions_ = {add("&Choose a Pipeline…", "Ctrl+Shift+J", [this] { box_->showMenu(); }),
                    add("&Next Pipeline", "Ctrl+Shift+PgDown", [this] { choose(box_->number() + 1); }),
                    add("&Previous Pipeline", "Ctrl+Shift+PgUp", [this] { choose(box_->number() - 1); })};
        menu.insertSeparator(first);

        const LiveLink& link = window.link();
        connect(box_, &ChoiceBox::chosen, this, [this] { choose(box_->number()); });
        connect(&link, &LiveLink::submitted, this, [this] { show_list(box_->list()); });
        // A whole program may run for seconds, so a list that is only to be renewed waits until the timing is done.
        connect(&link, &LiveLink::lowered, this, [this] { renew_if(!has_list_ || !window_.link().is_timed()); });
        connect(&link, &LiveLink::lowered, this, &PipelinePicker::reveal_if_new);
        connect(&link, &LiveLink::measured, this, [this](const auto& result) { renew_if(result->settled); });
        connect(&link, &LiveLink::not_run, this, [this] { renew_if(true); });
        connect(&link, &LiveLink::failed, this, [this] { renew_if(true); });
        connect(&window.workbench(), &Workbench::results_forgotten, this, &PipelinePicker::forget);
        show_list({});
    }

private:
    void forget() {
        legwork_.cancel();
        has_list_ = false;
        is_newly_chosen_ = false;
        listed_.reset();
        choices_.clear();
        show_list({});
    }

    /// In a long program it may be defined far from the last one.
    void reveal_if_new(const std::shared_ptr<const LoweredResult>& result) {
        if (std::exchange(is_newly_chosen_, false)) {
            window_.selection().select({.func = result->pipeline->outputs.front().func}, this);
        }
    }

    void renew_if(bool is_time) {
        if (!is_time) {
            return;
        }
        Request request = request_for_all(window_.request());
        const auto reading = [](const Request& of) {
            return std::tie(of.text, of.files, of.project, of.bindings, of.target);
        };
        if (listed_ && reading(*listed_) == reading(request)) {
            return;
        }
        listed_ = request;
        const auto list = std::make_shared<PipelineList>();
        legwork_.start([list, request](const auto& stop, const auto&) { *list = list_pipelines(request, stop); },
                       [this, list](const QString& fault) {
                           // While the text is broken, the pipelines after the error stay within reach.
                           const bool is_cut = !fault.isEmpty() || !list->problem.empty();
                           if (!is_cut || list->entries.size() >= box_->list().entries.size()) {
                               show_list(*list);
                           }
                           has_list_ = true;
                       });
    }

    int number_in(const PipelineList& list) const {
        const Request request = window_.request();
        const auto named = std::ranges::find_if(list.entries, [&](const PipelineList::Entry& entry) {
            return entry.is_generator && entry.name == request.generator;
        });
        return named != list.entries.end() ? static_cast<int>(named - list.entries.begin()) + 1
                                           : std::max(request.pipeline, 1);
    }

    void show_list(const PipelineList& list) {
        const Request request = window_.request();
        const int number = number_in(list);
        const int count = static_cast<int>(list.entries.size());
        const bool is_lost =
            count == 1 && (number > 1 || (!request.generator.empty() && request.generator != list.entries[0].name));
        box_->set_list(list, number);
        box_->setVisible(count > 1 || is_lost);
        actions_[0]->setEnabled(count > 1 || is_lost);
        actions_[1]->setEnabled(number < count);
        actions_[2]->setEnabled(number > 1 && number <= count + 1);
    }

    /// Each pipeline keeps its own size and bindings.
    void choose(int number) {
        const PipelineList& list = box_->list();
        const PipelineList::Entry& entry = list.entries.at(number - 1);
        Request request = window_.request();
        choices_[number_in(list)] = {request.bindings, request.size};
        const auto arguments = request.bindings.extract(std::string(program_arguments_name));
        std::tie(request.bindings, request.size) = choices_[number];
        if (arguments && !entry.is_generator) {
            request.bindings[arguments.key()] = arguments.mapped();
        }
        request.generator = entry.is_generator && number > 1 ? entry.name : "";
        request.pipeline = entry.is_generator || number == 1 ? 0 : number;
        is_newly_chosen_ = true;
        window_.set_choices(request);
        window_.submit();
    }

    MainWindow& window_;
    PipelineBox* box_;
    QList<QAction*> actions_;
    bool has_list_ = false;
    bool is_newly_chosen_ = false;
    /// What the list was last asked for.
    std::optional<Request> listed_;
    std::map<int, std::pair<Bindings, SizeChoice>> choices_;
    Legwork legwork_;
};

} // namespace

void add_program_support(MainWindow& window) {
    new PipelinePicker(window);
    feed_output(window);
}

} // namespace lw
