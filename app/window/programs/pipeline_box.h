#pragma once

#include "app/window/bars/choices.h"
#include "engine/live/programs/pipeline_list.h"

namespace lw {

/// The toolbar's box for choosing among a document's generators and pipelines.
class PipelineBox : public ChoiceBox {
public:
    PipelineBox();

    const PipelineList& list() const { return list_; }
    /// `number` is counted from 1, and need not be in the list.
    void set_list(PipelineList list, int number);
    /// The one on show, which the user may just have chosen.
    int number() const { return number_; }

private:
    void fill_menu();
    void add_entry(QMenu& menu, int number);

    PipelineList list_;
    int number_ = 1;
};

} // namespace lw
