// What Halide and C++ have and we do not, so that an error can tell it from a misspelling.

#include "engine/front/library/api.h"

namespace lw::front {

std::span<const MissingNames> missing_api() {
    static constexpr MissingNames missing[] = {
        {"", "Callable Module Argument Parameter ExternFuncArgument DeviceAPI NameMangling StmtOutputFormat "
             "AutoschedulerParams MachineParams Derivative Image RegisterGenerator Runtime ParamMap JITUserContext"},
        {"", "propagate_adjoints load_plugin user_context_value user_assert user_error user_warning "
             "_halide_user_assert _halide_user_error"},
        {"Internal",
         "as_const_int as_const_uint as_const_float is_const_power_of_two_integer is_pure simplify substitute "
         "can_prove equal unique_name promise_clamped unreachable lossless_negate Function Call IRVisitor IRMutator"},
        {"Tools", "load_image save_image load_and_convert_image convert_and_save_image benchmark"},
        {"Stage", "gpu gpu_tile gpu_blocks gpu_threads gpu_lanes gpu_single_thread hexagon stream_loads stream_stores "
                  "dump_argument_list"},
        {"Func",
         "eager_inline change_type define_extern copy_to_device copy_to_host function print_loop_nest trace_loads "
         "trace_stores trace_realizations add_trace_tag no_profiling debug_to_file infer_input_bounds infer_arguments "
         "compile_to compile_to_callable compile_to_module compile_to_multitarget_static_library "
         "compile_to_multitarget_object_files jit_handlers add_custom_lowering_pass estimate"},
        {"MemoryType", "GPUShared GPUTexture LockedCache VTCM AMXTile"},
        {"Expr", "as"},
        {"RDom", "domain"},
        {"ImageParam", "trace_loads add_trace_tag"},
        {"OutputImageParam", "store_in"},
        {"Buffer", "raw_buffer get allocate deallocate copy_to_device copy_to_interleaved copy_to_planar"},
        {"Pipeline", "apply_autoscheduler auto_schedule compile_to compile_to_callable compile_to_module "
                     "print_loop_nest infer_input_bounds infer_arguments trace_pipeline jit_handlers"},
        {"Generator", "create apply autoscheduler machine_params"},
        {"Target", "supports_device_api get_required_device_api processor_tune"},
        {"C", "malloc calloc free memcpy memset fopen"},
        {"std", "list multimap multiset variant any bitset valarray span thread mutex ifstream ofstream fstream bind "
                "chrono random_device shuffle priority_queue"},
    };
    return missing;
}

} // namespace lw::front
