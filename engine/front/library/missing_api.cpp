// What Halide and C++ have and we do not, so that an error can tell it from a misspelling.

#include "engine/front/library/api.h"
#include "engine/front/library/runtime_names.h"

namespace lw::front {
namespace {

constexpr std::string_view native_code = "a pipeline cannot call native code here, since no C++ compiler is run";
constexpr std::string_view own_engine =
    "Loopwright has its own compiler and runtime, which host code cannot reach into";
constexpr std::string_view no_files =
    "host code makes no object code and no files here; build the source with Halide for that";
constexpr std::string_view not_autoscheduling =
    "no autoscheduler runs here; write the schedule, or include one that an autoscheduler wrote";
constexpr std::string_view no_hexagon = "there is no Hexagon target here; guard this with has_feature(Target::HVX)";
constexpr std::string_view inside = "it is part of how Halide holds a pipeline inside, which differs here";

constexpr MissingNames missing_names[] = {
    {"", "ExternFuncArgument ExternSignature ExternCFunction JITExtern NameMangling HalideExtern user_context_value",
     native_code},
    {"Func", "define_extern extern_function_name", native_code},
    {"Pipeline", "set_jit_externs get_jit_externs", native_code},
    {"",
     "JITHandlers JITUserContext CompileTimeErrorReporter set_custom_compile_time_error_reporter "
     "CustomLoweringPass delete_lowering_pass CompilerLoggerFactory load_plugin set_compiler_stack_size "
     "get_compiler_stack_size default_compiler_stack_size get_device_interface_for_device_api",
     own_engine},
    {"Func", "jit_handlers add_custom_lowering_pass clear_custom_lowering_passes custom_lowering_passes", own_engine},
    {"Pipeline", "jit_handlers add_custom_lowering_pass clear_custom_lowering_passes custom_lowering_passes",
     own_engine},
    {"",
     "Module ModuleFactory MetadataNameMap LinkageType link_modules codegen_llvm compile_module_to_llvm_module "
     "compile_llvm_module_to_assembly compile_llvm_module_to_llvm_assembly compile_llvm_module_to_llvm_bitcode "
     "compile_llvm_module_to_object make_raw_fd_ostream create_static_library compile_standalone_runtime "
     "compile_multitarget serialize_pipeline deserialize_pipeline deserialize_parameters type_to_c_type",
     no_files},
    {"Generator", "build_module build_gradient_module emit_cpp_stub emit_hlpipe", no_files},
    {"", "AutoSchedulerFn AutoSchedulerResults MachineParams", not_autoscheduling},
    {"Pipeline", "apply_autoscheduler auto_schedule add_autoscheduler", not_autoscheduling},
    {"Generator", "autoscheduler machine_params get_machine_params", not_autoscheduling},
    {"Stage", "hexagon", no_hexagon},
    {"MemoryType", "LockedCache VTCM", no_hexagon},
    {"DeviceAPI", "Hexagon HexagonDma", no_hexagon},
    {"",
     "Parameter BufferConstraint ExprCompare FuseLoopLevel ImplicitVar ScheduleHandle "
     "PipelineContents CallableContents PythonBindings",
     inside},
    {"Expr", "get accept node_type is_sole_reference", inside},
    {"RVar", "domain", inside},
    {"RDom", "domain", inside},
    {"Param", "parameter", inside},
    {"OutputImageParam", "parameter", inside},
    {"Generator", "ArgInfo arginfos input_parameter allow_out_of_order_inputs_and_outputs", inside},
    {"GeneratorParam", "type call_to_string get_c_type get_default_value get_type_decls is_looplevel_param", inside},
    {"Function",
     "schedule definition update updates update_schedule extern_arguments wrappers freeze frozen mutate accept",
     inside},
    {"Internal",
     "Call StringImm Cast Add Sub Mul Div Mod Min Max Select Let Ramp Broadcast Shuffle VectorReduce Stmt "
     "IRVisitor IRGraphVisitor IRMutator IRPrinter IRNodeType Scope Interval Box Parameter Definition "
     "ReductionDomain ReductionVariable ForType Dim GeneratorBase GeneratorRegistry AbstractGenerator "
     "JITSharedRuntime bounds_of_expr_in_scope find_constant_bound find_constant_bounds boxes_required "
     "box_required expr_match solve_expression realization_order topological_order populate_environment "
     "build_environment is_pure lossless_negate unreachable debug",
     inside},
    {"", "Callable Argument ArgumentEstimates Realization StmtOutputFormat Text HTML OutputFileType Runtime Trace "
         "ParamMap create_callable_from_generator Derivative propagate_adjoints all_device_apis user_warning"},
    {"CompileError", "error_name"},
    {"RuntimeError", "error_name"},
    {"InternalError", "error_name"},
    {"Tools", "load_image save_image load_and_convert_image convert_and_save_image benchmark"},
    {"Stage", "stream_loads stream_stores"},
    {"Func", "eager_inline change_type debug_to_file infer_input_bounds infer_arguments compile_to compile_to_callable "
             "compile_to_module compile_to_multitarget_static_library compile_to_multitarget_object_files"},
    {"Pipeline", "RealizationArg compile_to compile_to_callable compile_to_module infer_input_bounds infer_arguments "
                 "trace_pipeline requirements compile_to_conceptual_stmt compile_to_multitarget_static_library "
                 "compile_to_multitarget_object_files"},
    {"Generator", "compile_to_callable trace_pipeline"},
    {"MemoryType", "AMXTile"},
    {"FuncRef", "equivalent_to"},
    {"LoopLevel", "locked match"},
    {"Type", "handle_type same_handle_type"},
    {"Param", "static_type has_static_type"},
    {"Target", "get_runtime_compatible_target get_features_bitset"},
    {"Buffer", "AnyDims ElemType Dimension raw_buffer get allocate deallocate copy_to_interleaved copy_to_planar "
               "has_static_halide_type has_static_dimensions static_halide_type static_dimensions can_convert_from "
               "assert_can_convert_from owns_host_memory reset as_const alias add_dimension_with_stride check_overflow "
               "device_malloc device_deallocate device_and_host_malloc device_and_host_free device_ownership "
               "device_wrap_native device_detach_native is_bounds_query msan_check_mem_is_initialized "
               "set_default_allocate_fn set_default_deallocate_fn"},
    {"Buffer::Dimension", "begin end iterator"},
    {"", "AllInts AllocationHeader BufferDeviceOwnership DeviceRefCount"},
    {"Argument", "InputBuffer InputScalar Kind OutputBuffer argument_estimates dimensions is_buffer is_input is_output "
                 "is_scalar kind name type"},
    {"Callable", "call_argv_fast defined make_std_function"},
    {"Realization", "device_sync size"},
    {"Module", "any_strict_float append buffers compile compile_to_buffer functions get_auto_scheduler_results "
               "get_conceptual_stmt get_cuda_ptx_assembly_buffer get_device_code_buffer get_function_by_name "
               "get_metadata_name_map name remap_metadata_name resolve_submodules set_any_strict_float "
               "set_auto_scheduler_results set_conceptual_code_stmt submodules target"},
    {"", "HALIDE_ATTRIBUTE_ALIGN HALIDE_ATTRIBUTE_DEPRECATED HALIDE_EXPORT HALIDE_GENERATOR_PYSTUB "
         "_halide_user_warning HALIDE_TIC HALIDE_TOC HALIDE_FORWARD_METHOD HALIDE_FORWARD_METHOD_CONST "
         "HALIDE_BUFFER_FORWARD_INITIALIZER_LIST HALIDE_CPP_COMPILER_HAS_FLOAT16 HALIDE_DEBUG_MATCHED_RULES "
         "HALIDE_DEBUG_UNMATCHED_RULES HALIDE_FUZZ_TEST_RULES HALIDE_RUNTIME_BUFFER_ALLOCATION_ALIGNMENT "
         "HALIDE_RUNTIME_BUFFER_CHECK_INDICES HALIDE_RUNTIME_BUFFER_USE_ALIGNED_ALLOC"},
    {"", runtime_names, own_engine},
    {"std", "span thread async future regex wstring gslice sample from_chars to_chars unordered_multimap "
            "unordered_multiset is_constructible_v ranlux24 ranlux48 knuth_b"},
};

} // namespace

std::span<const MissingNames> missing_api() {
    return missing_names;
}

} // namespace lw::front
