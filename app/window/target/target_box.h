#pragma once

#include "app/window/bars/choices.h"
#include "app/window/target/device_finder.h"
#include "app/window/target/target_facts.h"

namespace lw {

class TargetField;

/// The toolbar's box for the target. Its menu has a field to type one in, and a list of the usual ones.
class TargetBox : public ChoiceBox {
    Q_OBJECT

public:
    explicit TargetBox(DeviceFinder& devices);

    /// As in a Request.
    const std::string& target() const { return target_; }
    void set_target(const std::string& target);
    /// As if the user had picked it.
    void choose(const std::string& target);
    void set_threads(int threads);
    void open_editor();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void add_field();
    void fill_menu();
    void add_heading(const QString& text);
    void add_target(const std::string& target, const QString& name, const QString& note);
    void add_processors();
    void add_devices();
    void relabel();

    DeviceFinder& devices_;
    TargetField* field_;
    std::string target_;
    int threads_ = 0;
};

} // namespace lw
