// What Halide and C++ have and we do not, so that an error can tell it from a misspelling.

#include "engine/front/library/api.h"

namespace lw::front {

std::span<const MissingNames> missing_api() {
    static constexpr MissingNames missing[] = {
        {"",
         "Callable Module Argument Parameter ExternFuncArgument NameMangling StmtOutputFormat "
         "AutoschedulerParams MachineParams Derivative Image RegisterGenerator Runtime ParamMap JITUserContext Trace"},
        {"", "Handle RuntimeError CompileError InternalError CompileTimeErrorReporter ArgumentEstimates JITHandlers "
             "FuseLoopLevel OutputFileType LinkageType AutoSchedulerResults ExternSignature ExternCFunction JITExtern "
             "ImplicitVar GeneratorParamsMap"},
        {"",
         "exceptions_enabled set_custom_compile_time_error_reporter set_compiler_stack_size get_compiler_stack_size "
         "type_to_c_type get_device_interface_for_device_api "
         "link_modules compile_standalone_runtime "
         "compile_multitarget serialize_pipeline deserialize_pipeline deserialize_parameters "
         "create_callable_from_generator"},
        {"", "propagate_adjoints load_plugin user_context_value user_warning"},
        {"Internal",
         "as_const_int as_const_uint as_const_float is_const_power_of_two_integer is_pure simplify substitute "
         "can_prove equal unique_name promise_clamped unreachable lossless_negate Function Call IRVisitor IRMutator "
         "debug"},
        {"Tools", "load_image save_image load_and_convert_image convert_and_save_image benchmark"},
        {"Stage", "hexagon stream_loads stream_stores dump_argument_list get_schedule name"},
        {"Func", "eager_inline change_type define_extern function "
                 "no_profiling debug_to_file infer_input_bounds infer_arguments "
                 "compile_to compile_to_callable compile_to_module compile_to_multitarget_static_library "
                 "compile_to_multitarget_object_files jit_handlers add_custom_lowering_pass "
                 "clear_custom_lowering_passes custom_lowering_passes extern_function_name estimate"},
        {"MemoryType", "LockedCache VTCM AMXTile"},
        {"DeviceAPI", "Hexagon HexagonDma"},
        {"FuncRef", "equivalent_to"},
        {"FuncTupleElementRef", "function"},
        {"LoopLevel", "get_stage_index func_name var_name is_rvar locked to_string match"},
        {"Type", "same_handle_type"},
        {"Expr", "as get"},
        {"RVar", "domain"},
        {"Param", "static_type parameter"},
        {"RDom", "domain"},
        {"OutputImageParam", "parameter"},
        {"Buffer", "raw_buffer get allocate deallocate copy_to_interleaved copy_to_planar "
                   "static_halide_type static_dimensions can_convert_from owns_host_memory reset as_const alias "
                   "add_dimension_with_stride device_wrap_native device_detach_native is_bounds_query"},
        {"Pipeline", "apply_autoscheduler auto_schedule compile_to compile_to_callable compile_to_module "
                     "infer_input_bounds infer_arguments trace_pipeline jit_handlers requirements "
                     "add_autoscheduler compile_to_conceptual_stmt compile_to_multitarget_static_library "
                     "compile_to_multitarget_object_files set_jit_externs get_jit_externs add_custom_lowering_pass "
                     "clear_custom_lowering_passes custom_lowering_passes invalidate_cache"},
        {"Generator", "create apply autoscheduler machine_params set_inputs realize trace_pipeline"},
        {"GeneratorContext", "autoscheduler_params with_target create apply"},
        {"Target", "get_runtime_compatible_target get_features_bitset"},
        {"C", "malloc calloc free fopen"},
        {"std", "list multimap multiset variant any bitset valarray span thread mutex ifstream ofstream fstream bind "
                "chrono random_device shuffle priority_queue"},
    };
    return missing;
}

} // namespace lw::front
