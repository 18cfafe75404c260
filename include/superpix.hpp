// superpix for C++17: the calls of superpix.h, with buffers that size themselves.
//
//     superpix::Workspace workspace;
//     std::vector<int32_t> labels;
//     superpix::Image image(pixels, width, height, row_stride, SPX_FORMAT_RGB);
//     size_t count = superpix::segment(image, 400, workspace, labels).value();
//
// Each function has the name and the contract of its `spx_` call. MIT OR Apache-2.0.
#ifndef SUPERPIX_HPP
#define SUPERPIX_HPP

#include "superpix/analysis.hpp"
#include "superpix/chunks.hpp"
#include "superpix/graph.hpp"
#include "superpix/hierarchy.hpp"
#include "superpix/metrics.hpp"
#include "superpix/segment.hpp"
#include "superpix/thread_pool.hpp"
#include "superpix/video.hpp"

#endif
