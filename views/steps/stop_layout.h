#pragma once

#include "engine/live/steps/step_scene.h"

#include <QString>

#include <functional>

namespace lw {

/// Where the stops of the slider and their words lie along it.
struct StopLayout {
    struct Words {
        double left = 0;
        double width = 0;
        QString text;
        /// For a stage's name, the first of its steps.
        int step = 0;
    };

    /// Steps of one stage that follow each other.
    struct Band {
        double left = 0;
        double right = 0;
        FuncId func;
    };

    std::vector<double> stops;
    std::vector<Band> bands;
    /// Those that have room, which the current step's always have. None overlaps another.
    std::vector<Words> calls;
    std::vector<Words> stages;

    int stop_nearest(double x) const;
};

StopLayout lay_out_stops(const std::vector<ScheduleStep>& steps, int current, double width,
                         const std::function<double(const QString&)>& width_of);

} // namespace lw
