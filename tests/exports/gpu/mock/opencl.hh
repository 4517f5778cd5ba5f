// Included before an export's C, it counts OpenCL's objects and lets each call fail. The calls go to the real driver.

#include "mock.hh"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define CALL(call, ...) (mock_fails(#call) ? CL_INVALID_OPERATION : call(__VA_ARGS__))
#define MAKE(type, kind, call, ...)                                                                                    \
    (mock_fails(#call) ? (error = CL_INVALID_OPERATION, (type)NULL) : (type)mock_made(kind, call(__VA_ARGS__)))
#define DESTROY(kind, call, object)                                                                                    \
    (mock_destroyed(kind, object), call(object), mock_fails(#call) ? CL_INVALID_OPERATION : CL_SUCCESS)
#define ENQUEUE(call, ...) with_event(CALL(call, __VA_ARGS__), ms ? &event : NULL)

static inline cl_int with_event(cl_int error, const cl_event* event) {
    mock_made("event", event && error == CL_SUCCESS ? *event : NULL);
    return error;
}

#define clGetPlatformIDs(...) CALL(clGetPlatformIDs, __VA_ARGS__)
#define clGetDeviceIDs(...) CALL(clGetDeviceIDs, __VA_ARGS__)
#define clGetDeviceInfo(...) CALL(clGetDeviceInfo, __VA_ARGS__)
#define clBuildProgram(...) CALL(clBuildProgram, __VA_ARGS__)
#define clGetProgramBuildInfo(...) CALL(clGetProgramBuildInfo, __VA_ARGS__)
#define clGetKernelWorkGroupInfo(...) CALL(clGetKernelWorkGroupInfo, __VA_ARGS__)
#define clSetKernelArg(...) CALL(clSetKernelArg, __VA_ARGS__)
#define clFinish(...) CALL(clFinish, __VA_ARGS__)
#define clWaitForEvents(...) CALL(clWaitForEvents, __VA_ARGS__)
#define clGetEventProfilingInfo(...) CALL(clGetEventProfilingInfo, __VA_ARGS__)
#define clEnqueueWriteBuffer(...) ENQUEUE(clEnqueueWriteBuffer, __VA_ARGS__)
#define clEnqueueReadBuffer(...) ENQUEUE(clEnqueueReadBuffer, __VA_ARGS__)
#define clEnqueueNDRangeKernel(...) ENQUEUE(clEnqueueNDRangeKernel, __VA_ARGS__)
#define clCreateContext(...) MAKE(cl_context, "context", clCreateContext, __VA_ARGS__)
#define clCreateCommandQueue(...) MAKE(cl_command_queue, "queue", clCreateCommandQueue, __VA_ARGS__)
#define clCreateProgramWithSource(...) MAKE(cl_program, "program", clCreateProgramWithSource, __VA_ARGS__)
#define clCreateKernel(...) MAKE(cl_kernel, "kernel", clCreateKernel, __VA_ARGS__)
#define clCreateBuffer(...) MAKE(cl_mem, "memory", clCreateBuffer, __VA_ARGS__)
#define clReleaseContext(object) DESTROY("context", clReleaseContext, object)
#define clReleaseCommandQueue(object) DESTROY("queue", clReleaseCommandQueue, object)
#define clReleaseProgram(object) DESTROY("program", clReleaseProgram, object)
#define clReleaseKernel(object) DESTROY("kernel", clReleaseKernel, object)
#define clReleaseMemObject(object) DESTROY("memory", clReleaseMemObject, object)
#define clReleaseEvent(object) DESTROY("event", clReleaseEvent, object)
