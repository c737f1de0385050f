<abi-corpus version='2.1' soname='libtrifid.so.0'>
  <elf-function-symbols>
    <elf-symbol name='trifid_array_address' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_argument' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_assign' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_borrow' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_combine' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_convert' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_create_unset' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_download' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_fft' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_from_fits' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_from_view' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_part' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_reduce' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_repeat' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_repeat_gradient' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_reshape' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_save_fits' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_slice' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_to_device' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_transpose' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_upload' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_array_view' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_axis_convert' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_comparison_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_comparison_device' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_conditions_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_convolve' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_convolve_compare' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_convolve_fits' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_convolve_options_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_convolve_options_like_astropy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_convolve_output_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_convolve_plan_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_convolve_plan_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_convolve_plan_run' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_convolve_plan_run_view' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_cosmology_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_cosmology_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_cosmology_evaluate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_cosmology_options_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_deconvolve' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_detect' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_device_describe' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_device_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_device_list_backend' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_device_list_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_device_list_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_device_list_device' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_device_member' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_device_open' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_device_open_pair' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_device_step' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_device_wait' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_example_co' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_example_field' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_example_save' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_filter' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_fit_corrected' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_fit_describe' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_fit_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_fit_options_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_fit_parameter_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_fit_save_lines' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_fit_scan' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_fit_spectrum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_fits_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_fits_open' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_fits_view' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_formula_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_formula_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_formula_evaluate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_formula_options_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_formula_variable' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_frame_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_grid_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_grid_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_grid_finish' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_grid_keep' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_grid_open' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_grid_worker_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_grid_worker_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_grid_worker_run' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_integer_argument' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_isotopologue_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_kernel_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_kernel_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_kernel_launch' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_kernel_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_kernel_options_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_kernel_parameter' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_layer_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_line_arrays_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_line_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_lines_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_lines_deserialize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_lines_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_lines_file' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_lines_from_arrays' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_lines_get' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_lines_level' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_lines_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_lines_load_partition' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_lines_serialize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_lines_set_partition' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_lines_species' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_load_options_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_match_quality_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_model_compare' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_model_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_model_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_model_fit' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_model_options_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_model_prepare' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_model_run' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_observation_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_pack_options_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_packer_add_arrays' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_packer_add_files' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_packer_add_request' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_packer_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_packer_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_packer_finish' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_pair_options_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_partition_sum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_preparation_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_product_column' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_product_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_product_header' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_product_plane' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_product_report' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_profile_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_profile_match' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_real_argument' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_reduce_options_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_reduction_compare' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_report_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_report_stage' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_add_layer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_add_lines' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_check_output' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_compare' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_convolution' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_convolve' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_convolve_observation' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_fetch' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_fit' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_grid' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_lines' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_match' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_options_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_pack' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_plan_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_plan_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_plan_group' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_plan_prepare' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_plan_run' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_set' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_set_numbers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_request_spectrum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_sky' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_specline_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_specline_observe' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_specline_redshift' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_axis' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_axis_unit' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_check_output' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_check_path' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_compare' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_compute' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_condition_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_derivative' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_deserialize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_options_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_plan_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_plan_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_plan_group' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_plan_prepare' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_plan_run' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_point_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_quantiles' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_report' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_save' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_serialize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_unit' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_values' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_variable' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_spectrum_write' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_stack' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_table_column' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_table_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_table_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_table_load_block' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_version' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_view_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='trifid_warp' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='abi.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='8192' id='b54ce520'>
      <subrange length='1024' type-id='f0981eeb' id='c60446f8'/>
    </array-type-def>
    <array-type-def dimensions='2' type-id='a84c031d' size-in-bits='32768' id='4fe6f680'>
      <subrange length='4' type-id='f0981eeb' id='16fe7105'/>
      <subrange length='1024' type-id='f0981eeb' id='c60446f8'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='704' id='ea4b3d7d'>
      <subrange length='88' type-id='f0981eeb' id='7425c2b5'/>
    </array-type-def>
    <array-type-def dimensions='2' type-id='a84c031d' size-in-bits='65536' id='23d6b00c'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
      <subrange length='1024' type-id='f0981eeb' id='c60446f8'/>
    </array-type-def>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='trifid_axis' id='961f7754'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_AXIS_CM1' value='0'/>
      <enumerator name='TRIFID_AXIS_NM' value='1'/>
      <enumerator name='TRIFID_AXIS_UM' value='2'/>
      <enumerator name='TRIFID_AXIS_NM_AIR' value='3'/>
      <enumerator name='TRIFID_AXIS_UM_AIR' value='4'/>
    </enum-decl>
    <enum-decl name='trifid_blanks' id='18401696'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_BLANKS_INTERPOLATE' value='0'/>
      <enumerator name='TRIFID_BLANKS_FILL' value='1'/>
      <enumerator name='TRIFID_BLANKS_PROPAGATE' value='2'/>
    </enum-decl>
    <enum-decl name='trifid_boundary' id='863d9f07'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_BOUNDARY_IGNORE' value='0'/>
      <enumerator name='TRIFID_BOUNDARY_FILL' value='1'/>
      <enumerator name='TRIFID_BOUNDARY_EXTEND' value='2'/>
      <enumerator name='TRIFID_BOUNDARY_WRAP' value='3'/>
      <enumerator name='TRIFID_BOUNDARY_REFLECT' value='4'/>
      <enumerator name='TRIFID_BOUNDARY_MIRROR' value='5'/>
    </enum-decl>
    <enum-decl name='trifid_byte_order' id='c55673f8'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_BYTE_ORDER_NATIVE' value='0'/>
      <enumerator name='TRIFID_BYTE_ORDER_LITTLE' value='1'/>
      <enumerator name='TRIFID_BYTE_ORDER_BIG' value='2'/>
    </enum-decl>
    <enum-decl name='trifid_convolve_method' id='349bedc7'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_CONVOLVE_AUTO' value='0'/>
      <enumerator name='TRIFID_CONVOLVE_SPATIAL' value='1'/>
      <enumerator name='TRIFID_CONVOLVE_DIRECT' value='2'/>
      <enumerator name='TRIFID_CONVOLVE_SEPARABLE' value='3'/>
      <enumerator name='TRIFID_CONVOLVE_FFT' value='4'/>
    </enum-decl>
    <enum-decl name='trifid_cosmic_quantity' id='6f2a41ed'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_COSMIC_COMOVING_DISTANCE_MPC' value='0'/>
      <enumerator name='TRIFID_COSMIC_LUMINOSITY_DISTANCE_MPC' value='1'/>
      <enumerator name='TRIFID_COSMIC_ANGULAR_DIAMETER_DISTANCE_MPC' value='2'/>
      <enumerator name='TRIFID_COSMIC_AGE_GYR' value='3'/>
    </enum-decl>
    <enum-decl name='trifid_device_kind' id='d66cc6d6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_DEVICE_CPU' value='0'/>
      <enumerator name='TRIFID_DEVICE_GPU' value='1'/>
      <enumerator name='TRIFID_DEVICE_OTHER' value='2'/>
    </enum-decl>
    <enum-decl name='trifid_fft_kind' id='95f4ddce'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_FFT_FORWARD' value='0'/>
      <enumerator name='TRIFID_FFT_INVERSE' value='1'/>
      <enumerator name='TRIFID_FFT_REAL' value='2'/>
      <enumerator name='TRIFID_FFT_REAL_INVERSE' value='3'/>
    </enum-decl>
    <enum-decl name='trifid_line_profile' id='2aa6a4cd'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_PROFILE_RICHEST' value='0'/>
      <enumerator name='TRIFID_PROFILE_VOIGT' value='1'/>
      <enumerator name='TRIFID_PROFILE_SPEED_DEPENDENT_VOIGT' value='2'/>
      <enumerator name='TRIFID_PROFILE_HARTMANN_TRAN' value='3'/>
    </enum-decl>
    <enum-decl name='trifid_method' id='389a4e90'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_METHOD_AUTO' value='0'/>
      <enumerator name='TRIFID_METHOD_MATRIX' value='1'/>
      <enumerator name='TRIFID_METHOD_TREE' value='2'/>
      <enumerator name='TRIFID_METHOD_DIRECT' value='3'/>
    </enum-decl>
    <enum-decl name='trifid_operation' id='60f9d9e6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_OPERATION_ADD' value='0'/>
      <enumerator name='TRIFID_OPERATION_SUBTRACT' value='1'/>
      <enumerator name='TRIFID_OPERATION_MULTIPLY' value='2'/>
      <enumerator name='TRIFID_OPERATION_DIVIDE' value='3'/>
      <enumerator name='TRIFID_OPERATION_MINIMUM' value='4'/>
      <enumerator name='TRIFID_OPERATION_MAXIMUM' value='5'/>
    </enum-decl>
    <enum-decl name='trifid_quantity' id='a1d61b38'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_QUANTITY_ABSORPTION_COEFFICIENT' value='0'/>
      <enumerator name='TRIFID_QUANTITY_CROSS_SECTION' value='1'/>
      <enumerator name='TRIFID_QUANTITY_OPTICAL_DEPTH' value='2'/>
      <enumerator name='TRIFID_QUANTITY_TRANSMITTANCE' value='3'/>
      <enumerator name='TRIFID_QUANTITY_EMISSIVITY' value='4'/>
      <enumerator name='TRIFID_QUANTITY_RADIANCE' value='5'/>
      <enumerator name='TRIFID_QUANTITY_ABSORBANCE' value='6'/>
      <enumerator name='TRIFID_QUANTITY_TRANSIT_DEPTH' value='7'/>
    </enum-decl>
    <enum-decl name='trifid_sampling' id='44189cf0'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_SAMPLING_POINT' value='0'/>
      <enumerator name='TRIFID_SAMPLING_AVERAGE' value='1'/>
    </enum-decl>
    <enum-decl name='trifid_slit_shape' id='a9ac68ed'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_SLIT_NONE' value='0'/>
      <enumerator name='TRIFID_SLIT_GAUSSIAN' value='1'/>
      <enumerator name='TRIFID_SLIT_TRIANGULAR' value='2'/>
      <enumerator name='TRIFID_SLIT_TRAPEZOIDAL' value='3'/>
      <enumerator name='TRIFID_SLIT_SINC' value='4'/>
      <enumerator name='TRIFID_SLIT_MEASURED' value='5'/>
      <enumerator name='TRIFID_SLIT_LORENTZIAN' value='6'/>
      <enumerator name='TRIFID_SLIT_VOIGT' value='7'/>
    </enum-decl>
    <enum-decl name='trifid_slit_unit' id='07f29786'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_SLIT_CM1' value='0'/>
      <enumerator name='TRIFID_SLIT_NM' value='1'/>
      <enumerator name='TRIFID_SLIT_RESOLVING_POWER' value='2'/>
    </enum-decl>
    <enum-decl name='trifid_spelling' id='b8d27e77'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_SPELLING_NAMES' value='0'/>
      <enumerator name='TRIFID_SPELLING_OPTIONS' value='1'/>
      <enumerator name='TRIFID_SPELLING_KEYWORDS' value='2'/>
    </enum-decl>
    <enum-decl name='trifid_statistic' id='d302755d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_STATISTIC_SUM' value='0'/>
      <enumerator name='TRIFID_STATISTIC_MEAN' value='1'/>
      <enumerator name='TRIFID_STATISTIC_MIN' value='2'/>
      <enumerator name='TRIFID_STATISTIC_MAX' value='3'/>
      <enumerator name='TRIFID_STATISTIC_STD' value='4'/>
    </enum-decl>
    <enum-decl name='trifid_status' id='b72a584f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_OK' value='0'/>
      <enumerator name='TRIFID_ERROR_ARGUMENT' value='1'/>
      <enumerator name='TRIFID_ERROR_FILE' value='2'/>
      <enumerator name='TRIFID_ERROR_FORMAT' value='3'/>
      <enumerator name='TRIFID_ERROR_DATA' value='4'/>
      <enumerator name='TRIFID_ERROR_NO_DEVICE' value='5'/>
      <enumerator name='TRIFID_ERROR_DEVICE' value='6'/>
      <enumerator name='TRIFID_ERROR_MEMORY' value='7'/>
      <enumerator name='TRIFID_ERROR_CANCELLED' value='8'/>
      <enumerator name='TRIFID_ERROR_INTERNAL' value='9'/>
      <enumerator name='TRIFID_ERROR_SOURCE' value='10'/>
      <enumerator name='TRIFID_ERROR_KERNEL' value='11'/>
    </enum-decl>
    <enum-decl name='trifid_type' id='7a1bbaad'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_TYPE_AUTO' value='0'/>
      <enumerator name='TRIFID_TYPE_FLOAT32' value='1'/>
      <enumerator name='TRIFID_TYPE_FLOAT64' value='2'/>
      <enumerator name='TRIFID_TYPE_INT8' value='3'/>
      <enumerator name='TRIFID_TYPE_UINT8' value='4'/>
      <enumerator name='TRIFID_TYPE_INT16' value='5'/>
      <enumerator name='TRIFID_TYPE_UINT16' value='6'/>
      <enumerator name='TRIFID_TYPE_INT32' value='7'/>
      <enumerator name='TRIFID_TYPE_UINT32' value='8'/>
      <enumerator name='TRIFID_TYPE_INT64' value='9'/>
      <enumerator name='TRIFID_TYPE_UINT64' value='10'/>
      <enumerator name='TRIFID_TYPE_COMPLEX64' value='11'/>
      <enumerator name='TRIFID_TYPE_COMPLEX128' value='12'/>
    </enum-decl>
    <enum-decl name='trifid_uncertainty' id='05d0908b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_UNCERTAINTY_STANDARD_DEVIATION' value='0'/>
      <enumerator name='TRIFID_UNCERTAINTY_VARIANCE' value='1'/>
      <enumerator name='TRIFID_UNCERTAINTY_INVERSE_VARIANCE' value='2'/>
    </enum-decl>
    <enum-decl name='trifid_variable_kind' id='b2b33f80'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TRIFID_VARIABLE_TEMPERATURE' value='0'/>
      <enumerator name='TRIFID_VARIABLE_PRESSURE' value='1'/>
      <enumerator name='TRIFID_VARIABLE_MOLE_FRACTION' value='2'/>
      <enumerator name='TRIFID_VARIABLE_LENGTH' value='3'/>
      <enumerator name='TRIFID_VARIABLE_VIBRATIONAL' value='4'/>
      <enumerator name='TRIFID_VARIABLE_ROTATIONAL' value='5'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='192' id='e9ef7fc0'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='512' id='e9d3a943'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='95e97e5e' size-in-bits='160' id='e41e1db9'>
      <subrange length='5' type-id='f0981eeb' id='53010e10'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <class-decl name='trifid_argument' size-in-bits='384' is-struct='yes' visibility='default' id='fe46fe21'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='array' type-id='d090dfe8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='integer' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='real' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='reserved' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_backend_info' size-in-bits='128' is-struct='yes' visibility='default' id='ffe821eb'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='absence' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_column' size-in-bits='256' is-struct='yes' visibility='default' id='0c9a653c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='row_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='values' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='lines' type-id='ee21e71c' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_comparison_row' size-in-bits='512' is-struct='yes' visibility='default' id='f01642dc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='report' type-id='8136a657' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='setup_seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='speedup' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='difference' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='index' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='value' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='reference' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='agrees' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_conditions' size-in-bits='256' is-struct='yes' visibility='default' id='030e4590'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='temperature_k' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='pressure_atm' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='mole_fraction' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_convolve_options' size-in-bits='768' is-struct='yes' visibility='default' id='5c0f5ea3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='boundary' type-id='83a351db' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='blanks' type-id='1f01a0ca' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='fill_value' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='convolve_blanks' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='infinity_is_data' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='no_normalize' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='no_flip' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='fits_axis' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='fits_channels' type-id='e9ef7fc0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='method' type-id='4d2c808b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='608'>
        <var-decl name='precision' type-id='e3917c31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='progress' type-id='66bfdff7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='progress_user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_convolve_output' size-in-bits='320' is-struct='yes' visibility='default' id='02e8d8ba'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='path' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='plot_path' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='history' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='memory_limit_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_cosmology_options' size-in-bits='320' is-struct='yes' visibility='default' id='86f4ba99'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='hubble_km_s_mpc' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='omega_matter' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='omega_lambda' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='omega_radiation' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_device_info' size-in-bits='448' is-struct='yes' visibility='default' id='bfae9b65'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='id' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='backend' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='details' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='kind' type-id='9e8c080a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='compute_units' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='has_float64' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='memory_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_error' size-in-bits='106592' is-struct='yes' visibility='default' id='8df853f0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='code' type-id='53b0347b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='cause_count' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='warning_count' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='message' type-id='b54ce520' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8288'>
        <var-decl name='causes' type-id='4fe6f680' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='41056'>
        <var-decl name='warnings' type-id='23d6b00c' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_fit_options' size-in-bits='576' is-struct='yes' visibility='default' id='35f4ecb8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='errors' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='variables' type-id='2e346c61' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='variable_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='least' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='greatest' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='gain_terms' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='baseline_terms' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='fits_shift' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='544'>
        <var-decl name='most_iterations' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_fit_parameter' size-in-bits='320' is-struct='yes' visibility='default' id='c5c4b651'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='unit' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='value' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='uncertainty' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='is_at_bound' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='is_degenerate' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_fit_summary' size-in-bits='512' is-struct='yes' visibility='default' id='cdfdd6b2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='converged' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='message' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='iterations' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='parameter_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='covariance' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='residual_rms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='reduced_chi_square' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='source' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_formula_options' size-in-bits='192' is-struct='yes' visibility='default' id='d2595085'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='derivative' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='real' type-id='e3917c31' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_frame' size-in-bits='448' is-struct='yes' visibility='default' id='8f78e1b7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='header' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='image' type-id='d090dfe8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='mask' type-id='d090dfe8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='uncertainty' type-id='d090dfe8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='flags' type-id='d090dfe8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='uncertainty_kind' type-id='f2c66057' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_grid_opening' size-in-bits='320' is-struct='yes' visibility='default' id='c4cff579'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='brief' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='parts' type-id='fa34a347' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='parts_left' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='part_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='host_workers' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_grid_part' size-in-bits='192' is-struct='yes' visibility='default' id='43d6a4ee'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='number' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='group' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='weight' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_isotopologue' size-in-bits='384' is-struct='yes' visibility='default' id='39547125'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='molecule' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='isotopologue' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='formula' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='abundance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='molar_mass_g' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='max_temperature_k' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_kernel_options' size-in-bits='256' is-struct='yes' visibility='default' id='51f2966e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='file' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='real' type-id='e3917c31' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_layer' size-in-bits='576' is-struct='yes' visibility='default' id='794d184b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='temperature_k' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='pressure_atm' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='length_cm' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='mole_fractions' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='vibrational_k' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='rotational_k' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='populations' type-id='940af1c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='population_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_level' size-in-bits='384' is-struct='yes' visibility='default' id='86c10414'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='isotopologue' type-id='03db8728' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='state' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='quanta' type-id='e41e1db9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='energy_cm1' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_line' size-in-bits='1344' is-struct='yes' visibility='default' id='aa3c300c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='isotopologue' type-id='03db8728' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='wavenumber_cm1' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='intensity_cm' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='lower_state_energy_cm1' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='air_hwhm_cm1_atm' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='air_exponent' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='self_hwhm_cm1_atm' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='self_exponent' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='air_shift_cm1_atm' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='quanta' type-id='ea4b3d7d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_line_arrays' size-in-bits='768' is-struct='yes' visibility='default' id='2902f093'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='molecule' type-id='6d60f45d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='isotopologue' type-id='6d60f45d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='wavenumber_cm1' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='intensity_cm' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='lower_state_energy_cm1' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='air_hwhm_cm1_atm' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='air_exponent' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='self_hwhm_cm1_atm' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='self_exponent' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='air_shift_cm1_atm' type-id='a6370261' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_load_options' size-in-bits='896' is-struct='yes' visibility='default' id='01d1a55f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='molecule' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='isotopologues' type-id='6d60f45d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='isotopologue_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='wavenumber_min_cm1' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='wavenumber_max_cm1' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='progress' type-id='66bfdff7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='progress_user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='broadener' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='memory_limit_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='partners' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='partner_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='fallback' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='with_levels' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_match_quality' size-in-bits='384' is-struct='yes' visibility='default' id='55fdd9c1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='difference' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='negative_weight' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='growth_error' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='least_amplitude' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='pixel_arcsec' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_model_options' size-in-bits='1536' is-struct='yes' visibility='default' id='4611d3fa'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='quantity' type-id='554b3eac' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='axis' type-id='6265df58' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='axis_min' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='axis_max' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='step' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='resolving_power' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='points' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='point_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='gases' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='gas_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='background_k' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='wing_cut_cm1' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='slit' type-id='ed6f73e1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='800'>
        <var-decl name='slit_unit' type-id='014c4112' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='slit_width' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='slit_top' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='slit_places' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='slit_values' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='slit_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='tolerance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='method' type-id='f281ab4c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1248'>
        <var-decl name='sampling' type-id='e8d70744' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='progress' type-id='66bfdff7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='progress_user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='memory_limit_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='profile' type-id='1a0be921' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1504'>
        <var-decl name='mixes_lines' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_observation' size-in-bits='448' is-struct='yes' visibility='default' id='ca2be660'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='header' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='image' type-id='7e8b573a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='mask' type-id='7e8b573a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='uncertainty' type-id='7e8b573a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='flags' type-id='7e8b573a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='uncertainty_kind' type-id='f2c66057' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_pack_options' size-in-bits='448' is-struct='yes' visibility='default' id='61ad0ffe'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='broadeners' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='broadener_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='with_quanta' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='memory_limit_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='progress' type-id='66bfdff7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='progress_user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_pair_options' size-in-bits='192' is-struct='yes' visibility='default' id='e5ba067f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='tolerance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='folder' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_parameter' size-in-bits='192' is-struct='yes' visibility='default' id='1ef589a1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='e3917c31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='is_array' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='is_written' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_population' size-in-bits='320' is-struct='yes' visibility='default' id='ba6a2101'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='molecule' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='isotopologue' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='quanta' type-id='e41e1db9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='fraction' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_preparation' size-in-bits='256' is-struct='yes' visibility='default' id='8b092893'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='merged_lines' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_reduce_options' size-in-bits='256' is-struct='yes' visibility='default' id='d0cecc41'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='axes' type-id='6d60f45d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='axis_count' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='keep_axes' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='skip_nan' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='ddof' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_report' size-in-bits='512' is-struct='yes' visibility='default' id='5264fea4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='device' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='device_name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='method' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='precision' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='transfer_seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='stage_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='fft' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_request_options' size-in-bits='256' is-struct='yes' visibility='default' id='3f841922'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='spelling' type-id='7b53b363' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='progress' type-id='66bfdff7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='progress_user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_species' size-in-bits='320' is-struct='yes' visibility='default' id='854be7bc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='isotopologue' type-id='03db8728' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='line_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='wavenumber_min_cm1' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='wavenumber_max_cm1' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='intensity_sum_cm' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_specline' size-in-bits='128' is-struct='yes' visibility='default' id='6645587b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='vacuum_angstrom' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_spectrum_options' size-in-bits='576' is-struct='yes' visibility='default' id='f407b7b4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='wavenumber_min_cm1' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='wavenumber_max_cm1' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='step_cm1' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='tolerance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='method' type-id='f281ab4c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='sampling' type-id='e8d70744' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='progress' type-id='66bfdff7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='progress_user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='memory_limit_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_stage' size-in-bits='192' is-struct='yes' visibility='default' id='d66ce2a0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='is_transfer' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_step' size-in-bits='704' is-struct='yes' visibility='default' id='1aaa77d4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='number' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kernel' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='argument' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='index' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='extent' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='member' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='member_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='value' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='reference' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='difference' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='agrees' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_variable' size-in-bits='96' is-struct='yes' visibility='default' id='c45172b2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='c764679c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='layer' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='gas' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='trifid_view' size-in-bits='1280' is-struct='yes' visibility='default' id='f709f2f7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='e3917c31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='byte_order' type-id='75281e8c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='rank' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='shape' type-id='e9d3a943' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='strides' type-id='e9d3a943' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='trifid_argument' type-id='fe46fe21' id='ec4694ea'/>
    <typedef-decl name='trifid_array' type-id='8eb3660f' id='ed259d02'/>
    <typedef-decl name='trifid_axis' type-id='961f7754' id='6265df58'/>
    <typedef-decl name='trifid_backend_info' type-id='ffe821eb' id='2f4b47b8'/>
    <typedef-decl name='trifid_blanks' type-id='18401696' id='1f01a0ca'/>
    <typedef-decl name='trifid_boundary' type-id='863d9f07' id='83a351db'/>
    <typedef-decl name='trifid_byte_order' type-id='c55673f8' id='75281e8c'/>
    <typedef-decl name='trifid_column' type-id='0c9a653c' id='ea7d3243'/>
    <typedef-decl name='trifid_comparison' type-id='b8bc4f37' id='6a4c2db8'/>
    <typedef-decl name='trifid_comparison_row' type-id='f01642dc' id='533be0db'/>
    <typedef-decl name='trifid_conditions' type-id='030e4590' id='0a73780b'/>
    <typedef-decl name='trifid_convolve_method' type-id='349bedc7' id='4d2c808b'/>
    <typedef-decl name='trifid_convolve_options' type-id='5c0f5ea3' id='f16d9888'/>
    <typedef-decl name='trifid_convolve_output' type-id='02e8d8ba' id='705ed18f'/>
    <typedef-decl name='trifid_convolve_plan' type-id='3c44a630' id='c1f2d1cd'/>
    <typedef-decl name='trifid_cosmic_quantity' type-id='6f2a41ed' id='349a3f91'/>
    <typedef-decl name='trifid_cosmology' type-id='579788c4' id='8d2871f9'/>
    <typedef-decl name='trifid_cosmology_options' type-id='86f4ba99' id='5554d6dc'/>
    <typedef-decl name='trifid_device' type-id='795dbf38' id='cc6963b7'/>
    <typedef-decl name='trifid_device_info' type-id='bfae9b65' id='710b5764'/>
    <typedef-decl name='trifid_device_kind' type-id='d66cc6d6' id='9e8c080a'/>
    <typedef-decl name='trifid_device_list' type-id='d8bd0ae1' id='2e830d80'/>
    <typedef-decl name='trifid_error' type-id='8df853f0' id='19d1683d'/>
    <typedef-decl name='trifid_fft_kind' type-id='95f4ddce' id='e5067202'/>
    <typedef-decl name='trifid_fit' type-id='8c466ecd' id='e9c60048'/>
    <typedef-decl name='trifid_fit_options' type-id='35f4ecb8' id='880702d5'/>
    <typedef-decl name='trifid_fit_parameter' type-id='c5c4b651' id='1e277120'/>
    <typedef-decl name='trifid_fit_summary' type-id='cdfdd6b2' id='bffdb863'/>
    <typedef-decl name='trifid_fits' type-id='90e0551a' id='3db25ce1'/>
    <typedef-decl name='trifid_formula' type-id='d0b2a238' id='03c3db71'/>
    <typedef-decl name='trifid_formula_options' type-id='d2595085' id='76d61104'/>
    <typedef-decl name='trifid_frame' type-id='8f78e1b7' id='d1faad4a'/>
    <typedef-decl name='trifid_grid' type-id='bc35ed1e' id='eb0f9485'/>
    <typedef-decl name='trifid_grid_opening' type-id='c4cff579' id='e699e8e2'/>
    <typedef-decl name='trifid_grid_part' type-id='43d6a4ee' id='27275bc7'/>
    <typedef-decl name='trifid_grid_worker' type-id='afe31179' id='2d5f01d0'/>
    <typedef-decl name='trifid_isotopologue' type-id='39547125' id='096aab42'/>
    <typedef-decl name='trifid_kernel' type-id='99cee16f' id='64c3fd8c'/>
    <typedef-decl name='trifid_kernel_options' type-id='51f2966e' id='639a1bf1'/>
    <typedef-decl name='trifid_layer' type-id='794d184b' id='be070322'/>
    <typedef-decl name='trifid_level' type-id='86c10414' id='4baedc51'/>
    <typedef-decl name='trifid_line' type-id='aa3c300c' id='87375ec3'/>
    <typedef-decl name='trifid_line_arrays' type-id='2902f093' id='d28deaae'/>
    <typedef-decl name='trifid_line_profile' type-id='2aa6a4cd' id='1a0be921'/>
    <typedef-decl name='trifid_lines' type-id='7bc057ed' id='8c2a0f10'/>
    <typedef-decl name='trifid_load_options' type-id='01d1a55f' id='9552fdf0'/>
    <typedef-decl name='trifid_match_quality' type-id='55fdd9c1' id='3561e4ac'/>
    <typedef-decl name='trifid_method' type-id='389a4e90' id='f281ab4c'/>
    <typedef-decl name='trifid_model' type-id='6f195573' id='bd10258e'/>
    <typedef-decl name='trifid_model_options' type-id='4611d3fa' id='098587d7'/>
    <typedef-decl name='trifid_observation' type-id='ca2be660' id='bc614049'/>
    <typedef-decl name='trifid_operation' type-id='60f9d9e6' id='665bdfea'/>
    <typedef-decl name='trifid_pack_options' type-id='61ad0ffe' id='b2d9ab79'/>
    <typedef-decl name='trifid_packer' type-id='97f3ae14' id='6b2f46b3'/>
    <typedef-decl name='trifid_pair_options' type-id='e5ba067f' id='0f870520'/>
    <typedef-decl name='trifid_parameter' type-id='1ef589a1' id='e42e66fc'/>
    <typedef-decl name='trifid_population' type-id='ba6a2101' id='112c99f6'/>
    <typedef-decl name='trifid_preparation' type-id='8b092893' id='12dcc696'/>
    <typedef-decl name='trifid_product' type-id='58a17f7d' id='1c7d7328'/>
    <typedef-decl name='trifid_progress_fn' type-id='90568e29' id='66bfdff7'/>
    <typedef-decl name='trifid_quantity' type-id='a1d61b38' id='554b3eac'/>
    <typedef-decl name='trifid_reduce_options' type-id='d0cecc41' id='c33b05c2'/>
    <typedef-decl name='trifid_report' type-id='5264fea4' id='a31e7b37'/>
    <typedef-decl name='trifid_request' type-id='a7665e6b' id='c9f9b99e'/>
    <typedef-decl name='trifid_request_options' type-id='3f841922' id='159fa2a7'/>
    <typedef-decl name='trifid_request_plan' type-id='6893156f' id='158d37ac'/>
    <typedef-decl name='trifid_sampling' type-id='44189cf0' id='e8d70744'/>
    <typedef-decl name='trifid_slit_shape' type-id='a9ac68ed' id='ed6f73e1'/>
    <typedef-decl name='trifid_slit_unit' type-id='07f29786' id='014c4112'/>
    <typedef-decl name='trifid_species' type-id='854be7bc' id='54a14235'/>
    <typedef-decl name='trifid_specline' type-id='6645587b' id='aaf09b98'/>
    <typedef-decl name='trifid_spectrum' type-id='f3d4f8a1' id='2df3567e'/>
    <typedef-decl name='trifid_spectrum_options' type-id='f407b7b4' id='b8a59c47'/>
    <typedef-decl name='trifid_spectrum_plan' type-id='5475ebc1' id='34525ecc'/>
    <typedef-decl name='trifid_spelling' type-id='b8d27e77' id='7b53b363'/>
    <typedef-decl name='trifid_stage' type-id='d66ce2a0' id='fb6fba61'/>
    <typedef-decl name='trifid_statistic' type-id='d302755d' id='89982ad1'/>
    <typedef-decl name='trifid_status' type-id='b72a584f' id='53b0347b'/>
    <typedef-decl name='trifid_step' type-id='1aaa77d4' id='8d3907a3'/>
    <typedef-decl name='trifid_table' type-id='06c98d9a' id='62e5feb3'/>
    <typedef-decl name='trifid_type' type-id='7a1bbaad' id='e3917c31'/>
    <typedef-decl name='trifid_uncertainty' type-id='05d0908b' id='f2c66057'/>
    <typedef-decl name='trifid_variable' type-id='c45172b2' id='685b7bc1'/>
    <typedef-decl name='trifid_variable_kind' type-id='b2b33f80' id='c764679c'/>
    <typedef-decl name='trifid_view' type-id='f709f2f7' id='2c0e63a4'/>
    <typedef-decl name='trifid_write_fn' type-id='40a3f6a3' id='d54e12cd'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
    <pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261'/>
    <qualified-type-def type-id='95e97e5e' const='yes' id='2448a865'/>
    <pointer-type-def type-id='2448a865' size-in-bits='64' id='6d60f45d'/>
    <qualified-type-def type-id='9da381c4' const='yes' id='f07b7694'/>
    <pointer-type-def type-id='f07b7694' size-in-bits='64' id='505bed1a'/>
    <qualified-type-def type-id='b59d7dce' const='yes' id='d0fa5dde'/>
    <pointer-type-def type-id='d0fa5dde' size-in-bits='64' id='ee21e71c'/>
    <qualified-type-def type-id='ec4694ea' const='yes' id='09ecb39a'/>
    <pointer-type-def type-id='09ecb39a' size-in-bits='64' id='4f9ede10'/>
    <qualified-type-def type-id='ed259d02' const='yes' id='3c913152'/>
    <pointer-type-def type-id='3c913152' size-in-bits='64' id='d090dfe8'/>
    <qualified-type-def type-id='2f4b47b8' const='yes' id='7e9ab9e8'/>
    <pointer-type-def type-id='7e9ab9e8' size-in-bits='64' id='0f926c66'/>
    <qualified-type-def type-id='ea7d3243' const='yes' id='22d2adb3'/>
    <pointer-type-def type-id='22d2adb3' size-in-bits='64' id='6aa747db'/>
    <qualified-type-def type-id='6a4c2db8' const='yes' id='53dfe7e8'/>
    <pointer-type-def type-id='53dfe7e8' size-in-bits='64' id='cb79d666'/>
    <qualified-type-def type-id='533be0db' const='yes' id='de98d32b'/>
    <pointer-type-def type-id='de98d32b' size-in-bits='64' id='6b942a93'/>
    <qualified-type-def type-id='0a73780b' const='yes' id='1e97a01b'/>
    <pointer-type-def type-id='1e97a01b' size-in-bits='64' id='59b12d23'/>
    <qualified-type-def type-id='f16d9888' const='yes' id='e7dd7818'/>
    <pointer-type-def type-id='e7dd7818' size-in-bits='64' id='33a436b6'/>
    <qualified-type-def type-id='705ed18f' const='yes' id='d856967f'/>
    <pointer-type-def type-id='d856967f' size-in-bits='64' id='e54ea7cf'/>
    <qualified-type-def type-id='8d2871f9' const='yes' id='9be71fe9'/>
    <pointer-type-def type-id='9be71fe9' size-in-bits='64' id='2fd6fff9'/>
    <qualified-type-def type-id='5554d6dc' const='yes' id='5b79560c'/>
    <pointer-type-def type-id='5b79560c' size-in-bits='64' id='26029dd2'/>
    <qualified-type-def type-id='cc6963b7' const='yes' id='8ab2fea7'/>
    <pointer-type-def type-id='8ab2fea7' size-in-bits='64' id='e4c6b7f7'/>
    <qualified-type-def type-id='710b5764' const='yes' id='3d312794'/>
    <pointer-type-def type-id='3d312794' size-in-bits='64' id='1261901a'/>
    <qualified-type-def type-id='2e830d80' const='yes' id='a2898870'/>
    <pointer-type-def type-id='a2898870' size-in-bits='64' id='3881a5ae'/>
    <qualified-type-def type-id='e9c60048' const='yes' id='eecd20d8'/>
    <pointer-type-def type-id='eecd20d8' size-in-bits='64' id='deeadcf6'/>
    <qualified-type-def type-id='880702d5' const='yes' id='a56c7365'/>
    <pointer-type-def type-id='a56c7365' size-in-bits='64' id='b8b9855d'/>
    <qualified-type-def type-id='1e277120' const='yes' id='039e72d0'/>
    <pointer-type-def type-id='039e72d0' size-in-bits='64' id='ac6eff8e'/>
    <qualified-type-def type-id='bffdb863' const='yes' id='5b3f47d3'/>
    <pointer-type-def type-id='5b3f47d3' size-in-bits='64' id='9d9e4cfb'/>
    <qualified-type-def type-id='3db25ce1' const='yes' id='97ea6d31'/>
    <pointer-type-def type-id='97ea6d31' size-in-bits='64' id='4109c181'/>
    <qualified-type-def type-id='03c3db71' const='yes' id='86a21f61'/>
    <pointer-type-def type-id='86a21f61' size-in-bits='64' id='3c374311'/>
    <qualified-type-def type-id='76d61104' const='yes' id='60fcfe74'/>
    <pointer-type-def type-id='60fcfe74' size-in-bits='64' id='0c446dfa'/>
    <qualified-type-def type-id='d1faad4a' const='yes' id='c62cf81a'/>
    <pointer-type-def type-id='c62cf81a' size-in-bits='64' id='28cab390'/>
    <qualified-type-def type-id='eb0f9485' const='yes' id='ae379af5'/>
    <pointer-type-def type-id='ae379af5' size-in-bits='64' id='2088cd0d'/>
    <qualified-type-def type-id='e699e8e2' const='yes' id='e31f8812'/>
    <pointer-type-def type-id='e31f8812' size-in-bits='64' id='c2a37028'/>
    <pointer-type-def type-id='c2a37028' size-in-bits='64' id='69495326'/>
    <qualified-type-def type-id='27275bc7' const='yes' id='ab81b7d7'/>
    <pointer-type-def type-id='ab81b7d7' size-in-bits='64' id='fa34a347'/>
    <qualified-type-def type-id='096aab42' const='yes' id='4a317512'/>
    <pointer-type-def type-id='4a317512' size-in-bits='64' id='03db8728'/>
    <qualified-type-def type-id='64c3fd8c' const='yes' id='47b34f7c'/>
    <pointer-type-def type-id='47b34f7c' size-in-bits='64' id='3545e462'/>
    <qualified-type-def type-id='639a1bf1' const='yes' id='aadfe761'/>
    <pointer-type-def type-id='aadfe761' size-in-bits='64' id='49791b11'/>
    <qualified-type-def type-id='be070322' const='yes' id='7498fa12'/>
    <pointer-type-def type-id='7498fa12' size-in-bits='64' id='c4d1e628'/>
    <qualified-type-def type-id='4baedc51' const='yes' id='3aee56e1'/>
    <pointer-type-def type-id='3aee56e1' size-in-bits='64' id='9032a191'/>
    <qualified-type-def type-id='d28deaae' const='yes' id='6c23d77e'/>
    <pointer-type-def type-id='6c23d77e' size-in-bits='64' id='906bf93c'/>
    <qualified-type-def type-id='8c2a0f10' const='yes' id='a721a2e0'/>
    <pointer-type-def type-id='a721a2e0' size-in-bits='64' id='e3f343fe'/>
    <qualified-type-def type-id='e3f343fe' const='yes' id='b6faa1f1'/>
    <pointer-type-def type-id='b6faa1f1' size-in-bits='64' id='e78ccbc1'/>
    <qualified-type-def type-id='9552fdf0' const='yes' id='44da8880'/>
    <pointer-type-def type-id='44da8880' size-in-bits='64' id='0e05239e'/>
    <qualified-type-def type-id='098587d7' const='yes' id='cca85cc7'/>
    <pointer-type-def type-id='cca85cc7' size-in-bits='64' id='1a0a4917'/>
    <qualified-type-def type-id='bc614049' const='yes' id='f30c2939'/>
    <pointer-type-def type-id='f30c2939' size-in-bits='64' id='af24a8e9'/>
    <qualified-type-def type-id='b2d9ab79' const='yes' id='2fdc0d29'/>
    <pointer-type-def type-id='2fdc0d29' size-in-bits='64' id='5a687bb9'/>
    <qualified-type-def type-id='0f870520' const='yes' id='6b7e0770'/>
    <pointer-type-def type-id='6b7e0770' size-in-bits='64' id='916592ae'/>
    <qualified-type-def type-id='e42e66fc' const='yes' id='1bf272ec'/>
    <pointer-type-def type-id='1bf272ec' size-in-bits='64' id='c4aaadb2'/>
    <qualified-type-def type-id='112c99f6' const='yes' id='72487186'/>
    <pointer-type-def type-id='72487186' size-in-bits='64' id='940af1c4'/>
    <qualified-type-def type-id='1c7d7328' const='yes' id='66c238d8'/>
    <pointer-type-def type-id='66c238d8' size-in-bits='64' id='b5bfa4f6'/>
    <qualified-type-def type-id='c33b05c2' const='yes' id='14ee5152'/>
    <pointer-type-def type-id='14ee5152' size-in-bits='64' id='6b2a3fe8'/>
    <qualified-type-def type-id='a31e7b37' const='yes' id='2049d287'/>
    <pointer-type-def type-id='2049d287' size-in-bits='64' id='8136a657'/>
    <qualified-type-def type-id='c9f9b99e' const='yes' id='a2d6782e'/>
    <pointer-type-def type-id='a2d6782e' size-in-bits='64' id='5b9eee4c'/>
    <qualified-type-def type-id='159fa2a7' const='yes' id='cd97e737'/>
    <pointer-type-def type-id='cd97e737' size-in-bits='64' id='c320d2a7'/>
    <qualified-type-def type-id='54a14235' const='yes' id='386ae145'/>
    <pointer-type-def type-id='386ae145' size-in-bits='64' id='3f40e1bd'/>
    <qualified-type-def type-id='aaf09b98' const='yes' id='67da2ee8'/>
    <pointer-type-def type-id='67da2ee8' size-in-bits='64' id='3e779b66'/>
    <qualified-type-def type-id='2df3567e' const='yes' id='d003bd2e'/>
    <pointer-type-def type-id='d003bd2e' size-in-bits='64' id='79e28d4c'/>
    <qualified-type-def type-id='b8a59c47' const='yes' id='9208cc37'/>
    <pointer-type-def type-id='9208cc37' size-in-bits='64' id='00d951a7'/>
    <qualified-type-def type-id='34525ecc' const='yes' id='cad7ab9c'/>
    <pointer-type-def type-id='cad7ab9c' size-in-bits='64' id='07834f82'/>
    <qualified-type-def type-id='fb6fba61' const='yes' id='fb3c0211'/>
    <pointer-type-def type-id='fb3c0211' size-in-bits='64' id='ba7782e1'/>
    <qualified-type-def type-id='8d3907a3' const='yes' id='b032fc93'/>
    <pointer-type-def type-id='b032fc93' size-in-bits='64' id='1943d73b'/>
    <qualified-type-def type-id='62e5feb3' const='yes' id='31892403'/>
    <pointer-type-def type-id='31892403' size-in-bits='64' id='23e3ec8b'/>
    <qualified-type-def type-id='685b7bc1' const='yes' id='06a36291'/>
    <pointer-type-def type-id='06a36291' size-in-bits='64' id='2e346c61'/>
    <qualified-type-def type-id='2c0e63a4' const='yes' id='cae13834'/>
    <pointer-type-def type-id='cae13834' size-in-bits='64' id='7e8b573a'/>
    <qualified-type-def type-id='002ac4a6' const='yes' id='ea86de29'/>
    <pointer-type-def type-id='ea86de29' size-in-bits='64' id='354f7eb9'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='85ceea05' size-in-bits='64' id='90568e29'/>
    <pointer-type-def type-id='ca4f66ef' size-in-bits='64' id='40a3f6a3'/>
    <pointer-type-def type-id='95e97e5e' size-in-bits='64' id='7292109c'/>
    <pointer-type-def type-id='ed259d02' size-in-bits='64' id='b83ae817'/>
    <pointer-type-def type-id='b83ae817' size-in-bits='64' id='41bb9807'/>
    <pointer-type-def type-id='6a4c2db8' size-in-bits='64' id='f23ad32f'/>
    <pointer-type-def type-id='f23ad32f' size-in-bits='64' id='579a30df'/>
    <pointer-type-def type-id='0a73780b' size-in-bits='64' id='75e334a6'/>
    <pointer-type-def type-id='f16d9888' size-in-bits='64' id='366ab3d3'/>
    <pointer-type-def type-id='705ed18f' size-in-bits='64' id='0bed24b8'/>
    <pointer-type-def type-id='c1f2d1cd' size-in-bits='64' id='bde625c6'/>
    <pointer-type-def type-id='bde625c6' size-in-bits='64' id='dd4db284'/>
    <pointer-type-def type-id='8d2871f9' size-in-bits='64' id='9aef9692'/>
    <pointer-type-def type-id='9aef9692' size-in-bits='64' id='9f2a43a8'/>
    <pointer-type-def type-id='5554d6dc' size-in-bits='64' id='99966b01'/>
    <pointer-type-def type-id='cc6963b7' size-in-bits='64' id='7d436bbe'/>
    <pointer-type-def type-id='7d436bbe' size-in-bits='64' id='c52259fc'/>
    <pointer-type-def type-id='2e830d80' size-in-bits='64' id='888a8859'/>
    <pointer-type-def type-id='888a8859' size-in-bits='64' id='6514cd09'/>
    <pointer-type-def type-id='19d1683d' size-in-bits='64' id='ed2ebaa6'/>
    <pointer-type-def type-id='e9c60048' size-in-bits='64' id='cc35b2fd'/>
    <pointer-type-def type-id='cc35b2fd' size-in-bits='64' id='4f888875'/>
    <pointer-type-def type-id='880702d5' size-in-bits='64' id='a561c33e'/>
    <pointer-type-def type-id='3db25ce1' size-in-bits='64' id='2638f338'/>
    <pointer-type-def type-id='2638f338' size-in-bits='64' id='3da6a556'/>
    <pointer-type-def type-id='03c3db71' size-in-bits='64' id='bee3532e'/>
    <pointer-type-def type-id='bee3532e' size-in-bits='64' id='83dbaf4c'/>
    <pointer-type-def type-id='76d61104' size-in-bits='64' id='d4e30c25'/>
    <pointer-type-def type-id='d1faad4a' size-in-bits='64' id='cb3a087f'/>
    <pointer-type-def type-id='eb0f9485' size-in-bits='64' id='c542d844'/>
    <pointer-type-def type-id='c542d844' size-in-bits='64' id='f63ab52a'/>
    <pointer-type-def type-id='2d5f01d0' size-in-bits='64' id='b5e83951'/>
    <pointer-type-def type-id='b5e83951' size-in-bits='64' id='d7927ca1'/>
    <pointer-type-def type-id='64c3fd8c' size-in-bits='64' id='fa39b1a7'/>
    <pointer-type-def type-id='fa39b1a7' size-in-bits='64' id='75d280f7'/>
    <pointer-type-def type-id='639a1bf1' size-in-bits='64' id='94dec984'/>
    <pointer-type-def type-id='be070322' size-in-bits='64' id='6c50197b'/>
    <pointer-type-def type-id='87375ec3' size-in-bits='64' id='e039c79a'/>
    <pointer-type-def type-id='d28deaae' size-in-bits='64' id='53fd29b3'/>
    <pointer-type-def type-id='8c2a0f10' size-in-bits='64' id='955aaf9d'/>
    <pointer-type-def type-id='955aaf9d' size-in-bits='64' id='d4c29d15'/>
    <pointer-type-def type-id='9552fdf0' size-in-bits='64' id='de71cb97'/>
    <pointer-type-def type-id='3561e4ac' size-in-bits='64' id='3c838739'/>
    <pointer-type-def type-id='bd10258e' size-in-bits='64' id='866781f3'/>
    <pointer-type-def type-id='866781f3' size-in-bits='64' id='6df1689b'/>
    <pointer-type-def type-id='098587d7' size-in-bits='64' id='b9fde5f8'/>
    <pointer-type-def type-id='bc614049' size-in-bits='64' id='4bf08e86'/>
    <pointer-type-def type-id='b2d9ab79' size-in-bits='64' id='5924a2b4'/>
    <pointer-type-def type-id='6b2f46b3' size-in-bits='64' id='dc45de42'/>
    <pointer-type-def type-id='dc45de42' size-in-bits='64' id='29fd1db8'/>
    <pointer-type-def type-id='0f870520' size-in-bits='64' id='11c8ed07'/>
    <pointer-type-def type-id='12dcc696' size-in-bits='64' id='e1e6fdd3'/>
    <pointer-type-def type-id='1c7d7328' size-in-bits='64' id='02b0566d'/>
    <pointer-type-def type-id='02b0566d' size-in-bits='64' id='8297d1c5'/>
    <pointer-type-def type-id='c33b05c2' size-in-bits='64' id='f9580bf9'/>
    <pointer-type-def type-id='a31e7b37' size-in-bits='64' id='fb475c72'/>
    <pointer-type-def type-id='fb475c72' size-in-bits='64' id='e9565e88'/>
    <pointer-type-def type-id='c9f9b99e' size-in-bits='64' id='5a78dd5b'/>
    <pointer-type-def type-id='5a78dd5b' size-in-bits='64' id='dd4498e3'/>
    <pointer-type-def type-id='159fa2a7' size-in-bits='64' id='d26b5eb0'/>
    <pointer-type-def type-id='158d37ac' size-in-bits='64' id='43dd8c27'/>
    <pointer-type-def type-id='43dd8c27' size-in-bits='64' id='e2c37877'/>
    <pointer-type-def type-id='2df3567e' size-in-bits='64' id='4c7ce999'/>
    <pointer-type-def type-id='4c7ce999' size-in-bits='64' id='1ba3e4c9'/>
    <pointer-type-def type-id='b8a59c47' size-in-bits='64' id='353e3bb2'/>
    <pointer-type-def type-id='34525ecc' size-in-bits='64' id='0bcad0f9'/>
    <pointer-type-def type-id='0bcad0f9' size-in-bits='64' id='6346bc29'/>
    <pointer-type-def type-id='62e5feb3' size-in-bits='64' id='546284a8'/>
    <pointer-type-def type-id='546284a8' size-in-bits='64' id='591698a6'/>
    <pointer-type-def type-id='2c0e63a4' size-in-bits='64' id='7b4240af'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <class-decl name='trifid_array' is-struct='yes' visibility='default' is-declaration-only='yes' id='8eb3660f'/>
    <class-decl name='trifid_comparison' is-struct='yes' visibility='default' is-declaration-only='yes' id='b8bc4f37'/>
    <class-decl name='trifid_convolve_plan' is-struct='yes' visibility='default' is-declaration-only='yes' id='3c44a630'/>
    <class-decl name='trifid_cosmology' is-struct='yes' visibility='default' is-declaration-only='yes' id='579788c4'/>
    <class-decl name='trifid_device' is-struct='yes' visibility='default' is-declaration-only='yes' id='795dbf38'/>
    <class-decl name='trifid_device_list' is-struct='yes' visibility='default' is-declaration-only='yes' id='d8bd0ae1'/>
    <class-decl name='trifid_fit' is-struct='yes' visibility='default' is-declaration-only='yes' id='8c466ecd'/>
    <class-decl name='trifid_fits' is-struct='yes' visibility='default' is-declaration-only='yes' id='90e0551a'/>
    <class-decl name='trifid_formula' is-struct='yes' visibility='default' is-declaration-only='yes' id='d0b2a238'/>
    <class-decl name='trifid_grid' is-struct='yes' visibility='default' is-declaration-only='yes' id='bc35ed1e'/>
    <class-decl name='trifid_grid_worker' is-struct='yes' visibility='default' is-declaration-only='yes' id='afe31179'/>
    <class-decl name='trifid_kernel' is-struct='yes' visibility='default' is-declaration-only='yes' id='99cee16f'/>
    <class-decl name='trifid_lines' is-struct='yes' visibility='default' is-declaration-only='yes' id='7bc057ed'/>
    <class-decl name='trifid_model' is-struct='yes' visibility='default' is-declaration-only='yes' id='6f195573'/>
    <class-decl name='trifid_packer' is-struct='yes' visibility='default' is-declaration-only='yes' id='97f3ae14'/>
    <class-decl name='trifid_product' is-struct='yes' visibility='default' is-declaration-only='yes' id='58a17f7d'/>
    <class-decl name='trifid_request' is-struct='yes' visibility='default' is-declaration-only='yes' id='a7665e6b'/>
    <class-decl name='trifid_request_plan' is-struct='yes' visibility='default' is-declaration-only='yes' id='6893156f'/>
    <class-decl name='trifid_spectrum' is-struct='yes' visibility='default' is-declaration-only='yes' id='f3d4f8a1'/>
    <class-decl name='trifid_spectrum_plan' is-struct='yes' visibility='default' is-declaration-only='yes' id='5475ebc1'/>
    <class-decl name='trifid_table' is-struct='yes' visibility='default' is-declaration-only='yes' id='06c98d9a'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='trifid_view_init' mangled-name='trifid_view_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_view_init'>
      <parameter type-id='7b4240af' name='view'/>
      <parameter type-id='b59d7dce' name='size'/>
      <parameter type-id='eaa32e2f' name='data'/>
      <parameter type-id='e3917c31' name='type'/>
      <parameter type-id='95e97e5e' name='rank'/>
      <parameter type-id='505bed1a' name='shape'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_array_create' mangled-name='trifid_array_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_create'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='e3917c31' name='type'/>
      <parameter type-id='95e97e5e' name='rank'/>
      <parameter type-id='505bed1a' name='shape'/>
      <parameter type-id='41bb9807' name='array'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_create_unset' mangled-name='trifid_array_create_unset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_create_unset'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='e3917c31' name='type'/>
      <parameter type-id='95e97e5e' name='rank'/>
      <parameter type-id='505bed1a' name='shape'/>
      <parameter type-id='41bb9807' name='array'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_from_view' mangled-name='trifid_array_from_view' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_from_view'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='7e8b573a' name='view'/>
      <parameter type-id='e3917c31' name='type'/>
      <parameter type-id='41bb9807' name='array'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_borrow' mangled-name='trifid_array_borrow' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_borrow'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='7e8b573a' name='view'/>
      <parameter type-id='41bb9807' name='array'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_address' mangled-name='trifid_array_address' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_address'>
      <parameter type-id='d090dfe8' name='array'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='trifid_array_upload' mangled-name='trifid_array_upload' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_upload'>
      <parameter type-id='b83ae817' name='array'/>
      <parameter type-id='7e8b573a' name='from'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_download' mangled-name='trifid_array_download' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_download'>
      <parameter type-id='d090dfe8' name='array'/>
      <parameter type-id='7e8b573a' name='to'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_view' mangled-name='trifid_array_view' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_view'>
      <parameter type-id='d090dfe8' name='array'/>
      <return type-id='7e8b573a'/>
    </function-decl>
    <function-decl name='trifid_array_destroy' mangled-name='trifid_array_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_destroy'>
      <parameter type-id='b83ae817' name='array'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_fits_open' mangled-name='trifid_fits_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_fits_open'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='80f4b756' name='hdu'/>
      <parameter type-id='3da6a556' name='fits'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_fits_view' mangled-name='trifid_fits_view' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_fits_view'>
      <parameter type-id='4109c181' name='fits'/>
      <return type-id='7e8b573a'/>
    </function-decl>
    <function-decl name='trifid_fits_destroy' mangled-name='trifid_fits_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_fits_destroy'>
      <parameter type-id='2638f338' name='fits'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_array_from_fits' mangled-name='trifid_array_from_fits' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_from_fits'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='2638f338' name='fits'/>
      <parameter type-id='e3917c31' name='type'/>
      <parameter type-id='41bb9807' name='array'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_save_fits' mangled-name='trifid_array_save_fits' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_save_fits'>
      <parameter type-id='d090dfe8' name='array'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='4109c181' name='like'/>
      <parameter type-id='80f4b756' name='history'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_example_field' mangled-name='trifid_example_field' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_example_field'>
      <parameter type-id='9da381c4' name='width'/>
      <parameter type-id='9da381c4' name='height'/>
      <parameter type-id='9c313c2d' name='seed'/>
      <parameter type-id='41bb9807' name='array'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_convolve_options_init' mangled-name='trifid_convolve_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_convolve_options_init'>
      <parameter type-id='366ab3d3' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_convolve_options_like_astropy' mangled-name='trifid_convolve_options_like_astropy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_convolve_options_like_astropy'>
      <parameter type-id='366ab3d3' name='options'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_convolve' mangled-name='trifid_convolve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_convolve'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='7e8b573a' name='image'/>
      <parameter type-id='7e8b573a' name='kernel'/>
      <parameter type-id='7e8b573a' name='mask'/>
      <parameter type-id='33a436b6' name='options'/>
      <parameter type-id='7e8b573a' name='out'/>
      <parameter type-id='e9565e88' name='report'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_convolve_plan_create' mangled-name='trifid_convolve_plan_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_convolve_plan_create'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='7e8b573a' name='frame'/>
      <parameter type-id='7e8b573a' name='kernel'/>
      <parameter type-id='33a436b6' name='options'/>
      <parameter type-id='dd4db284' name='plan'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_convolve_plan_run' mangled-name='trifid_convolve_plan_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_convolve_plan_run'>
      <parameter type-id='bde625c6' name='plan'/>
      <parameter type-id='d090dfe8' name='image'/>
      <parameter type-id='d090dfe8' name='mask'/>
      <parameter type-id='b83ae817' name='out'/>
      <parameter type-id='e9565e88' name='report'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_convolve_plan_run_view' mangled-name='trifid_convolve_plan_run_view' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_convolve_plan_run_view'>
      <parameter type-id='bde625c6' name='plan'/>
      <parameter type-id='7e8b573a' name='image'/>
      <parameter type-id='7e8b573a' name='mask'/>
      <parameter type-id='7e8b573a' name='out'/>
      <parameter type-id='e9565e88' name='report'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_convolve_plan_destroy' mangled-name='trifid_convolve_plan_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_convolve_plan_destroy'>
      <parameter type-id='bde625c6' name='plan'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_convolve_output_init' mangled-name='trifid_convolve_output_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_convolve_output_init'>
      <parameter type-id='0bed24b8' name='output'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_convolve_fits' mangled-name='trifid_convolve_fits' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_convolve_fits'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='2638f338' name='image'/>
      <parameter type-id='7e8b573a' name='kernel'/>
      <parameter type-id='2638f338' name='mask'/>
      <parameter type-id='33a436b6' name='options'/>
      <parameter type-id='e54ea7cf' name='output'/>
      <parameter type-id='e9565e88' name='report'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_convolve_compare' mangled-name='trifid_convolve_compare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_convolve_compare'>
      <parameter type-id='13956559' name='devices'/>
      <parameter type-id='b59d7dce' name='device_count'/>
      <parameter type-id='7e8b573a' name='image'/>
      <parameter type-id='7e8b573a' name='kernel'/>
      <parameter type-id='7e8b573a' name='mask'/>
      <parameter type-id='33a436b6' name='options'/>
      <parameter type-id='579a30df' name='comparison'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_profile_create' mangled-name='trifid_profile_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_profile_create'>
      <parameter type-id='80f4b756' name='description'/>
      <parameter type-id='95e97e5e' name='rank'/>
      <parameter type-id='41bb9807' name='kernel'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_profile_match' mangled-name='trifid_profile_match' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_profile_match'>
      <parameter type-id='7e8b573a' name='blurry'/>
      <parameter type-id='7e8b573a' name='sharp'/>
      <parameter type-id='95e97e5e' name='radius'/>
      <parameter type-id='a0eb0f08' name='least_amplitude'/>
      <parameter type-id='41bb9807' name='kernel'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_version' mangled-name='trifid_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_version'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='trifid_report_stage' mangled-name='trifid_report_stage' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_report_stage'>
      <parameter type-id='8136a657' name='report'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='ba7782e1'/>
    </function-decl>
    <function-decl name='trifid_report_destroy' mangled-name='trifid_report_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_report_destroy'>
      <parameter type-id='fb475c72' name='report'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_cosmology_options_init' mangled-name='trifid_cosmology_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_cosmology_options_init'>
      <parameter type-id='99966b01' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_cosmology_create' mangled-name='trifid_cosmology_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_cosmology_create'>
      <parameter type-id='26029dd2' name='options'/>
      <parameter type-id='9f2a43a8' name='cosmology'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_cosmology_destroy' mangled-name='trifid_cosmology_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_cosmology_destroy'>
      <parameter type-id='9aef9692' name='cosmology'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_cosmology_evaluate' mangled-name='trifid_cosmology_evaluate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_cosmology_evaluate'>
      <parameter type-id='2fd6fff9' name='cosmology'/>
      <parameter type-id='349a3f91' name='quantity'/>
      <parameter type-id='d090dfe8' name='redshifts'/>
      <parameter type-id='b83ae817' name='into'/>
      <parameter type-id='41bb9807' name='result'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_device_list_create' mangled-name='trifid_device_list_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_device_list_create'>
      <parameter type-id='6514cd09' name='list'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_device_list_destroy' mangled-name='trifid_device_list_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_device_list_destroy'>
      <parameter type-id='888a8859' name='list'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_device_list_device' mangled-name='trifid_device_list_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_device_list_device'>
      <parameter type-id='3881a5ae' name='list'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='1261901a'/>
    </function-decl>
    <function-decl name='trifid_device_list_backend' mangled-name='trifid_device_list_backend' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_device_list_backend'>
      <parameter type-id='3881a5ae' name='list'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='0f926c66'/>
    </function-decl>
    <function-decl name='trifid_device_open' mangled-name='trifid_device_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_device_open'>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='c52259fc' name='device'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_device_destroy' mangled-name='trifid_device_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_device_destroy'>
      <parameter type-id='7d436bbe' name='device'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_device_describe' mangled-name='trifid_device_describe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_device_describe'>
      <parameter type-id='e4c6b7f7' name='device'/>
      <return type-id='1261901a'/>
    </function-decl>
    <function-decl name='trifid_device_member' mangled-name='trifid_device_member' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_device_member'>
      <parameter type-id='e4c6b7f7' name='device'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='1261901a'/>
    </function-decl>
    <function-decl name='trifid_device_wait' mangled-name='trifid_device_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_device_wait'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_pair_options_init' mangled-name='trifid_pair_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_pair_options_init'>
      <parameter type-id='11c8ed07' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_device_open_pair' mangled-name='trifid_device_open_pair' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_device_open_pair'>
      <parameter type-id='80f4b756' name='reference'/>
      <parameter type-id='80f4b756' name='other'/>
      <parameter type-id='916592ae' name='options'/>
      <parameter type-id='c52259fc' name='device'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_device_step' mangled-name='trifid_device_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_device_step'>
      <parameter type-id='e4c6b7f7' name='device'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='1943d73b'/>
    </function-decl>
    <function-decl name='trifid_comparison_device' mangled-name='trifid_comparison_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_comparison_device'>
      <parameter type-id='cb79d666' name='comparison'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='6b942a93'/>
    </function-decl>
    <function-decl name='trifid_comparison_destroy' mangled-name='trifid_comparison_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_comparison_destroy'>
      <parameter type-id='f23ad32f' name='comparison'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_request_grid' mangled-name='trifid_request_grid' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_grid'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='e9565e88' name='report'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_grid_create' mangled-name='trifid_grid_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_grid_create'>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='95e97e5e' name='writes'/>
      <parameter type-id='f63ab52a' name='grid'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_grid_destroy' mangled-name='trifid_grid_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_grid_destroy'>
      <parameter type-id='c542d844' name='grid'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_grid_open' mangled-name='trifid_grid_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_grid_open'>
      <parameter type-id='c542d844' name='grid'/>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='69495326' name='opening'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_grid_keep' mangled-name='trifid_grid_keep' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_grid_keep'>
      <parameter type-id='c542d844' name='grid'/>
      <parameter type-id='9da381c4' name='part'/>
      <parameter type-id='eaa32e2f' name='bytes'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_grid_finish' mangled-name='trifid_grid_finish' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_grid_finish'>
      <parameter type-id='c542d844' name='grid'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_grid_worker_create' mangled-name='trifid_grid_worker_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_grid_worker_create'>
      <parameter type-id='2088cd0d' name='grid'/>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='80f4b756' name='brief'/>
      <parameter type-id='66bfdff7' name='progress'/>
      <parameter type-id='eaa32e2f' name='progress_user'/>
      <parameter type-id='d7927ca1' name='worker'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_grid_worker_run' mangled-name='trifid_grid_worker_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_grid_worker_run'>
      <parameter type-id='b5e83951' name='worker'/>
      <parameter type-id='9da381c4' name='part'/>
      <parameter type-id='d54e12cd' name='write'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_grid_worker_destroy' mangled-name='trifid_grid_worker_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_grid_worker_destroy'>
      <parameter type-id='b5e83951' name='worker'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_kernel_options_init' mangled-name='trifid_kernel_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_kernel_options_init'>
      <parameter type-id='94dec984' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_kernel_create' mangled-name='trifid_kernel_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_kernel_create'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='80f4b756' name='source'/>
      <parameter type-id='49791b11' name='options'/>
      <parameter type-id='75d280f7' name='kernel'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_kernel_load' mangled-name='trifid_kernel_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_kernel_load'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='49791b11' name='options'/>
      <parameter type-id='75d280f7' name='kernel'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_kernel_destroy' mangled-name='trifid_kernel_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_kernel_destroy'>
      <parameter type-id='fa39b1a7' name='kernel'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_kernel_parameter' mangled-name='trifid_kernel_parameter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_kernel_parameter'>
      <parameter type-id='3545e462' name='kernel'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='c4aaadb2'/>
    </function-decl>
    <function-decl name='trifid_kernel_launch' mangled-name='trifid_kernel_launch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_kernel_launch'>
      <parameter type-id='3545e462' name='kernel'/>
      <parameter type-id='95e97e5e' name='rank'/>
      <parameter type-id='505bed1a' name='groups'/>
      <parameter type-id='95e97e5e' name='threads'/>
      <parameter type-id='4f9ede10' name='arguments'/>
      <parameter type-id='b59d7dce' name='argument_count'/>
      <parameter type-id='e9565e88' name='report'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_formula_options_init' mangled-name='trifid_formula_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_formula_options_init'>
      <parameter type-id='d4e30c25' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_formula_create' mangled-name='trifid_formula_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_formula_create'>
      <parameter type-id='80f4b756' name='expression'/>
      <parameter type-id='0c446dfa' name='options'/>
      <parameter type-id='83dbaf4c' name='formula'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_formula_destroy' mangled-name='trifid_formula_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_formula_destroy'>
      <parameter type-id='bee3532e' name='formula'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_formula_variable' mangled-name='trifid_formula_variable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_formula_variable'>
      <parameter type-id='3c374311' name='formula'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='trifid_formula_evaluate' mangled-name='trifid_formula_evaluate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_formula_evaluate'>
      <parameter type-id='bee3532e' name='formula'/>
      <parameter type-id='4f9ede10' name='arguments'/>
      <parameter type-id='b59d7dce' name='argument_count'/>
      <parameter type-id='b83ae817' name='into'/>
      <parameter type-id='41bb9807' name='result'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_isotopologue_at' mangled-name='trifid_isotopologue_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_isotopologue_at'>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='03db8728'/>
    </function-decl>
    <function-decl name='trifid_partition_sum' mangled-name='trifid_partition_sum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_partition_sum'>
      <parameter type-id='95e97e5e' name='molecule'/>
      <parameter type-id='95e97e5e' name='isotopologue'/>
      <parameter type-id='a0eb0f08' name='temperature_k'/>
      <parameter type-id='7408d286' name='sum'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_load_options_init' mangled-name='trifid_load_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_load_options_init'>
      <parameter type-id='de71cb97' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_lines_load' mangled-name='trifid_lines_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_lines_load'>
      <parameter type-id='13956559' name='paths'/>
      <parameter type-id='b59d7dce' name='path_count'/>
      <parameter type-id='0e05239e' name='options'/>
      <parameter type-id='d4c29d15' name='lines'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_line_arrays_init' mangled-name='trifid_line_arrays_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_line_arrays_init'>
      <parameter type-id='53fd29b3' name='arrays'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_lines_from_arrays' mangled-name='trifid_lines_from_arrays' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_lines_from_arrays'>
      <parameter type-id='906bf93c' name='arrays'/>
      <parameter type-id='d4c29d15' name='lines'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_lines_destroy' mangled-name='trifid_lines_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_lines_destroy'>
      <parameter type-id='955aaf9d' name='lines'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_lines_count' mangled-name='trifid_lines_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_lines_count'>
      <parameter type-id='e3f343fe' name='lines'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='trifid_lines_file' mangled-name='trifid_lines_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_lines_file'>
      <parameter type-id='e3f343fe' name='lines'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='trifid_lines_serialize' mangled-name='trifid_lines_serialize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_lines_serialize'>
      <parameter type-id='e3f343fe' name='lines'/>
      <parameter type-id='d54e12cd' name='write'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_lines_deserialize' mangled-name='trifid_lines_deserialize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_lines_deserialize'>
      <parameter type-id='354f7eb9' name='bytes'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='d4c29d15' name='lines'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_line_init' mangled-name='trifid_line_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_line_init'>
      <parameter type-id='e039c79a' name='line'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_lines_get' mangled-name='trifid_lines_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_lines_get'>
      <parameter type-id='e3f343fe' name='lines'/>
      <parameter type-id='b59d7dce' name='first'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='e039c79a' name='out'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_pack_options_init' mangled-name='trifid_pack_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_pack_options_init'>
      <parameter type-id='5924a2b4' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_packer_create' mangled-name='trifid_packer_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_packer_create'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='5a687bb9' name='options'/>
      <parameter type-id='29fd1db8' name='packer'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_packer_add_files' mangled-name='trifid_packer_add_files' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_packer_add_files'>
      <parameter type-id='dc45de42' name='packer'/>
      <parameter type-id='13956559' name='paths'/>
      <parameter type-id='b59d7dce' name='path_count'/>
      <parameter type-id='0e05239e' name='options'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_packer_add_arrays' mangled-name='trifid_packer_add_arrays' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_packer_add_arrays'>
      <parameter type-id='dc45de42' name='packer'/>
      <parameter type-id='906bf93c' name='arrays'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_packer_finish' mangled-name='trifid_packer_finish' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_packer_finish'>
      <parameter type-id='dc45de42' name='packer'/>
      <parameter type-id='d4c29d15' name='lines'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_packer_destroy' mangled-name='trifid_packer_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_packer_destroy'>
      <parameter type-id='dc45de42' name='packer'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_lines_species' mangled-name='trifid_lines_species' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_lines_species'>
      <parameter type-id='e3f343fe' name='lines'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='3f40e1bd'/>
    </function-decl>
    <function-decl name='trifid_lines_level' mangled-name='trifid_lines_level' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_lines_level'>
      <parameter type-id='e3f343fe' name='lines'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='9032a191'/>
    </function-decl>
    <function-decl name='trifid_lines_set_partition' mangled-name='trifid_lines_set_partition' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_lines_set_partition'>
      <parameter type-id='955aaf9d' name='lines'/>
      <parameter type-id='95e97e5e' name='molecule'/>
      <parameter type-id='95e97e5e' name='isotopologue'/>
      <parameter type-id='a6370261' name='temperatures_k'/>
      <parameter type-id='a6370261' name='sums'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_lines_load_partition' mangled-name='trifid_lines_load_partition' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_lines_load_partition'>
      <parameter type-id='955aaf9d' name='lines'/>
      <parameter type-id='95e97e5e' name='molecule'/>
      <parameter type-id='95e97e5e' name='isotopologue'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_example_co' mangled-name='trifid_example_co' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_example_co'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='d54e12cd' name='write'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_axis_convert' mangled-name='trifid_axis_convert' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_axis_convert'>
      <parameter type-id='a0eb0f08' name='value'/>
      <parameter type-id='6265df58' name='from'/>
      <parameter type-id='6265df58' name='to'/>
      <parameter type-id='7408d286' name='converted'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_model_options_init' mangled-name='trifid_model_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_model_options_init'>
      <parameter type-id='b9fde5f8' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_layer_init' mangled-name='trifid_layer_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_layer_init'>
      <parameter type-id='6c50197b' name='layer'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_model_create' mangled-name='trifid_model_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_model_create'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='e78ccbc1' name='lists'/>
      <parameter type-id='b59d7dce' name='list_count'/>
      <parameter type-id='1a0a4917' name='options'/>
      <parameter type-id='6df1689b' name='model'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_model_destroy' mangled-name='trifid_model_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_model_destroy'>
      <parameter type-id='866781f3' name='model'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_model_run' mangled-name='trifid_model_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_model_run'>
      <parameter type-id='866781f3' name='model'/>
      <parameter type-id='c4d1e628' name='layers'/>
      <parameter type-id='b59d7dce' name='layer_count'/>
      <parameter type-id='b59d7dce' name='sight_count'/>
      <parameter type-id='2e346c61' name='variables'/>
      <parameter type-id='b59d7dce' name='variable_count'/>
      <parameter type-id='1ba3e4c9' name='spectrum'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_model_prepare' mangled-name='trifid_model_prepare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_model_prepare'>
      <parameter type-id='866781f3' name='model'/>
      <parameter type-id='c4d1e628' name='layers'/>
      <parameter type-id='b59d7dce' name='layer_count'/>
      <parameter type-id='e1e6fdd3' name='preparation'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_model_compare' mangled-name='trifid_model_compare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_model_compare'>
      <parameter type-id='13956559' name='devices'/>
      <parameter type-id='b59d7dce' name='device_count'/>
      <parameter type-id='e78ccbc1' name='lists'/>
      <parameter type-id='b59d7dce' name='list_count'/>
      <parameter type-id='1a0a4917' name='options'/>
      <parameter type-id='c4d1e628' name='layers'/>
      <parameter type-id='b59d7dce' name='layer_count'/>
      <parameter type-id='b59d7dce' name='sight_count'/>
      <parameter type-id='2e346c61' name='variables'/>
      <parameter type-id='b59d7dce' name='variable_count'/>
      <parameter type-id='579a30df' name='comparison'/>
      <parameter type-id='1ba3e4c9' name='reference'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_fit_options_init' mangled-name='trifid_fit_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_fit_options_init'>
      <parameter type-id='a561c33e' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_model_fit' mangled-name='trifid_model_fit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_model_fit'>
      <parameter type-id='866781f3' name='model'/>
      <parameter type-id='c4d1e628' name='layers'/>
      <parameter type-id='b59d7dce' name='layer_count'/>
      <parameter type-id='b8b9855d' name='options'/>
      <parameter type-id='4f888875' name='fit'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_fit_destroy' mangled-name='trifid_fit_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_fit_destroy'>
      <parameter type-id='cc35b2fd' name='fit'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_fit_describe' mangled-name='trifid_fit_describe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_fit_describe'>
      <parameter type-id='deeadcf6' name='fit'/>
      <return type-id='9d9e4cfb'/>
    </function-decl>
    <function-decl name='trifid_fit_parameter_at' mangled-name='trifid_fit_parameter_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_fit_parameter_at'>
      <parameter type-id='deeadcf6' name='fit'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='ac6eff8e'/>
    </function-decl>
    <function-decl name='trifid_fit_spectrum' mangled-name='trifid_fit_spectrum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_fit_spectrum'>
      <parameter type-id='deeadcf6' name='fit'/>
      <return type-id='79e28d4c'/>
    </function-decl>
    <function-decl name='trifid_fit_corrected' mangled-name='trifid_fit_corrected' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_fit_corrected'>
      <parameter type-id='deeadcf6' name='fit'/>
      <return type-id='79e28d4c'/>
    </function-decl>
    <function-decl name='trifid_fit_scan' mangled-name='trifid_fit_scan' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_fit_scan'>
      <parameter type-id='deeadcf6' name='fit'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='deeadcf6'/>
    </function-decl>
    <function-decl name='trifid_fit_save_lines' mangled-name='trifid_fit_save_lines' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_fit_save_lines'>
      <parameter type-id='deeadcf6' name='fit'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_argument' mangled-name='trifid_array_argument' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_argument'>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='d090dfe8' name='array'/>
      <return type-id='ec4694ea'/>
    </function-decl>
    <function-decl name='trifid_integer_argument' mangled-name='trifid_integer_argument' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_integer_argument'>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='9da381c4' name='value'/>
      <return type-id='ec4694ea'/>
    </function-decl>
    <function-decl name='trifid_real_argument' mangled-name='trifid_real_argument' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_real_argument'>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='a0eb0f08' name='value'/>
      <return type-id='ec4694ea'/>
    </function-decl>
    <function-decl name='trifid_array_slice' mangled-name='trifid_array_slice' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_slice'>
      <parameter type-id='d090dfe8' name='array'/>
      <parameter type-id='95e97e5e' name='axis'/>
      <parameter type-id='9da381c4' name='start'/>
      <parameter type-id='9da381c4' name='stop'/>
      <parameter type-id='9da381c4' name='step'/>
      <parameter type-id='41bb9807' name='view'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_transpose' mangled-name='trifid_array_transpose' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_transpose'>
      <parameter type-id='d090dfe8' name='array'/>
      <parameter type-id='6d60f45d' name='order'/>
      <parameter type-id='41bb9807' name='view'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_reshape' mangled-name='trifid_array_reshape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_reshape'>
      <parameter type-id='d090dfe8' name='array'/>
      <parameter type-id='95e97e5e' name='rank'/>
      <parameter type-id='505bed1a' name='shape'/>
      <parameter type-id='41bb9807' name='view'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_part' mangled-name='trifid_array_part' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_part'>
      <parameter type-id='d090dfe8' name='array'/>
      <parameter type-id='95e97e5e' name='imaginary'/>
      <parameter type-id='41bb9807' name='view'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_convert' mangled-name='trifid_array_convert' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_convert'>
      <parameter type-id='d090dfe8' name='array'/>
      <parameter type-id='e3917c31' name='type'/>
      <parameter type-id='41bb9807' name='result'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_assign' mangled-name='trifid_array_assign' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_assign'>
      <parameter type-id='b83ae817' name='array'/>
      <parameter type-id='ec4694ea' name='from'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_to_device' mangled-name='trifid_array_to_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_to_device'>
      <parameter type-id='d090dfe8' name='array'/>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='41bb9807' name='result'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_combine' mangled-name='trifid_array_combine' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_combine'>
      <parameter type-id='665bdfea' name='operation'/>
      <parameter type-id='ec4694ea' name='a'/>
      <parameter type-id='ec4694ea' name='b'/>
      <parameter type-id='b83ae817' name='into'/>
      <parameter type-id='41bb9807' name='result'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_reduce_options_init' mangled-name='trifid_reduce_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_reduce_options_init'>
      <parameter type-id='f9580bf9' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_array_reduce' mangled-name='trifid_array_reduce' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_reduce'>
      <parameter type-id='d090dfe8' name='array'/>
      <parameter type-id='89982ad1' name='statistic'/>
      <parameter type-id='6b2a3fe8' name='options'/>
      <parameter type-id='41bb9807' name='result'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_fft' mangled-name='trifid_array_fft' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_fft'>
      <parameter type-id='d090dfe8' name='array'/>
      <parameter type-id='e5067202' name='kind'/>
      <parameter type-id='95e97e5e' name='axis_count'/>
      <parameter type-id='9da381c4' name='length'/>
      <parameter type-id='41bb9807' name='result'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_repeat' mangled-name='trifid_array_repeat' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_repeat'>
      <parameter type-id='d090dfe8' name='array'/>
      <parameter type-id='505bed1a' name='inner'/>
      <parameter type-id='505bed1a' name='outer'/>
      <parameter type-id='41bb9807' name='result'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_array_repeat_gradient' mangled-name='trifid_array_repeat_gradient' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_array_repeat_gradient'>
      <parameter type-id='d090dfe8' name='gradient'/>
      <parameter type-id='505bed1a' name='inner'/>
      <parameter type-id='505bed1a' name='outer'/>
      <parameter type-id='41bb9807' name='result'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_frame_init' mangled-name='trifid_frame_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_frame_init'>
      <parameter type-id='cb3a087f' name='frame'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_stack' mangled-name='trifid_stack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_stack'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='28cab390' name='frames'/>
      <parameter type-id='b59d7dce' name='frame_count'/>
      <parameter type-id='8297d1c5' name='product'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_warp' mangled-name='trifid_warp' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_warp'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='28cab390' name='frames'/>
      <parameter type-id='b59d7dce' name='frame_count'/>
      <parameter type-id='8297d1c5' name='product'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_sky' mangled-name='trifid_sky' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_sky'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='28cab390' name='frames'/>
      <parameter type-id='b59d7dce' name='frame_count'/>
      <parameter type-id='8297d1c5' name='product'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_filter' mangled-name='trifid_filter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_filter'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='28cab390' name='frames'/>
      <parameter type-id='b59d7dce' name='frame_count'/>
      <parameter type-id='8297d1c5' name='product'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_detect' mangled-name='trifid_detect' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_detect'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='28cab390' name='frames'/>
      <parameter type-id='b59d7dce' name='frame_count'/>
      <parameter type-id='8297d1c5' name='product'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_deconvolve' mangled-name='trifid_deconvolve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_deconvolve'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='28cab390' name='frames'/>
      <parameter type-id='b59d7dce' name='frame_count'/>
      <parameter type-id='8297d1c5' name='product'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_product_plane' mangled-name='trifid_product_plane' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_product_plane'>
      <parameter type-id='b5bfa4f6' name='product'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='41bb9807' name='plane'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_product_header' mangled-name='trifid_product_header' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_product_header'>
      <parameter type-id='b5bfa4f6' name='product'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='trifid_product_column' mangled-name='trifid_product_column' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_product_column'>
      <parameter type-id='b5bfa4f6' name='product'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='6aa747db'/>
    </function-decl>
    <function-decl name='trifid_product_report' mangled-name='trifid_product_report' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_product_report'>
      <parameter type-id='b5bfa4f6' name='product'/>
      <return type-id='8136a657'/>
    </function-decl>
    <function-decl name='trifid_product_destroy' mangled-name='trifid_product_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_product_destroy'>
      <parameter type-id='02b0566d' name='product'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_reduction_compare' mangled-name='trifid_reduction_compare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_reduction_compare'>
      <parameter type-id='13956559' name='devices'/>
      <parameter type-id='b59d7dce' name='device_count'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='28cab390' name='frames'/>
      <parameter type-id='b59d7dce' name='frame_count'/>
      <parameter type-id='579a30df' name='comparison'/>
      <parameter type-id='8297d1c5' name='reference'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_options_init' mangled-name='trifid_request_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_options_init'>
      <parameter type-id='d26b5eb0' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_request_create' mangled-name='trifid_request_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_create'>
      <parameter type-id='c320d2a7' name='options'/>
      <parameter type-id='dd4498e3' name='request'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_destroy' mangled-name='trifid_request_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_destroy'>
      <parameter type-id='5a78dd5b' name='request'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_request_set' mangled-name='trifid_request_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_set'>
      <parameter type-id='5a78dd5b' name='request'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='80f4b756' name='value'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_set_numbers' mangled-name='trifid_request_set_numbers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_set_numbers'>
      <parameter type-id='5a78dd5b' name='request'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='80f4b756' name='key'/>
      <parameter type-id='a6370261' name='numbers'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='80f4b756' name='unit'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_add_lines' mangled-name='trifid_request_add_lines' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_add_lines'>
      <parameter type-id='5a78dd5b' name='request'/>
      <parameter type-id='e3f343fe' name='lines'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_add_layer' mangled-name='trifid_request_add_layer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_add_layer'>
      <parameter type-id='5a78dd5b' name='request'/>
      <parameter type-id='5b9eee4c' name='layer'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_check_output' mangled-name='trifid_request_check_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_check_output'>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_lines' mangled-name='trifid_request_lines' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_lines'>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='d4c29d15' name='lines'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_pack' mangled-name='trifid_request_pack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_pack'>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='d4c29d15' name='lines'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_spectrum' mangled-name='trifid_request_spectrum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_spectrum'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='1ba3e4c9' name='spectrum'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_fit' mangled-name='trifid_request_fit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_fit'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='4f888875' name='fit'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_compare' mangled-name='trifid_request_compare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_compare'>
      <parameter type-id='13956559' name='devices'/>
      <parameter type-id='b59d7dce' name='device_count'/>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='579a30df' name='comparison'/>
      <parameter type-id='1ba3e4c9' name='reference'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_fetch' mangled-name='trifid_request_fetch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_fetch'>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='d54e12cd' name='write'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_example_save' mangled-name='trifid_example_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_example_save'>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='80f4b756' name='folder'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_packer_add_request' mangled-name='trifid_packer_add_request' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_packer_add_request'>
      <parameter type-id='dc45de42' name='packer'/>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_plan_create' mangled-name='trifid_request_plan_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_plan_create'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='e2c37877' name='plan'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_plan_run' mangled-name='trifid_request_plan_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_plan_run'>
      <parameter type-id='43dd8c27' name='plan'/>
      <parameter type-id='5b9eee4c' name='gas'/>
      <parameter type-id='1ba3e4c9' name='spectrum'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_plan_prepare' mangled-name='trifid_request_plan_prepare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_plan_prepare'>
      <parameter type-id='43dd8c27' name='plan'/>
      <parameter type-id='5b9eee4c' name='gas'/>
      <parameter type-id='e1e6fdd3' name='preparation'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_plan_group' mangled-name='trifid_request_plan_group' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_plan_group'>
      <parameter type-id='43dd8c27' name='plan'/>
      <parameter type-id='5b9eee4c' name='gas'/>
      <parameter type-id='7292109c' name='groups'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_plan_destroy' mangled-name='trifid_request_plan_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_plan_destroy'>
      <parameter type-id='43dd8c27' name='plan'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_request_convolve' mangled-name='trifid_request_convolve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_convolve'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='e9565e88' name='report'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_observation_init' mangled-name='trifid_observation_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_observation_init'>
      <parameter type-id='4bf08e86' name='observation'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_request_convolve_observation' mangled-name='trifid_request_convolve_observation' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_convolve_observation'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='af24a8e9' name='in'/>
      <parameter type-id='af24a8e9' name='out'/>
      <parameter type-id='d54e12cd' name='write'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <parameter type-id='e9565e88' name='report'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_match_quality_init' mangled-name='trifid_match_quality_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_match_quality_init'>
      <parameter type-id='3c838739' name='quality'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_request_match' mangled-name='trifid_request_match' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_match'>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='3c838739' name='quality'/>
      <parameter type-id='41bb9807' name='kernel'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_request_convolution' mangled-name='trifid_request_convolution' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_request_convolution'>
      <parameter type-id='5b9eee4c' name='request'/>
      <parameter type-id='7e8b573a' name='frame'/>
      <parameter type-id='366ab3d3' name='options'/>
      <parameter type-id='41bb9807' name='image'/>
      <parameter type-id='41bb9807' name='kernel'/>
      <parameter type-id='41bb9807' name='mask'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_specline_at' mangled-name='trifid_specline_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_specline_at'>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='3e779b66'/>
    </function-decl>
    <function-decl name='trifid_specline_observe' mangled-name='trifid_specline_observe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_specline_observe'>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='95e97e5e' name='in_air'/>
      <parameter type-id='a6370261' name='redshifts'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='7408d286' name='angstroms'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_specline_redshift' mangled-name='trifid_specline_redshift' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_specline_redshift'>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='95e97e5e' name='in_air'/>
      <parameter type-id='a6370261' name='angstroms'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='7408d286' name='redshifts'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_spectrum_options_init' mangled-name='trifid_spectrum_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_options_init'>
      <parameter type-id='353e3bb2' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_conditions_init' mangled-name='trifid_conditions_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_conditions_init'>
      <parameter type-id='75e334a6' name='conditions'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_spectrum_compute' mangled-name='trifid_spectrum_compute' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_compute'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='e3f343fe' name='lines'/>
      <parameter type-id='00d951a7' name='options'/>
      <parameter type-id='59b12d23' name='conditions'/>
      <parameter type-id='b59d7dce' name='condition_count'/>
      <parameter type-id='1ba3e4c9' name='spectrum'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_spectrum_plan_create' mangled-name='trifid_spectrum_plan_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_plan_create'>
      <parameter type-id='7d436bbe' name='device'/>
      <parameter type-id='e3f343fe' name='lines'/>
      <parameter type-id='00d951a7' name='options'/>
      <parameter type-id='6346bc29' name='plan'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_spectrum_plan_run' mangled-name='trifid_spectrum_plan_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_plan_run'>
      <parameter type-id='0bcad0f9' name='plan'/>
      <parameter type-id='59b12d23' name='conditions'/>
      <parameter type-id='b59d7dce' name='condition_count'/>
      <parameter type-id='1ba3e4c9' name='spectrum'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_spectrum_plan_destroy' mangled-name='trifid_spectrum_plan_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_plan_destroy'>
      <parameter type-id='0bcad0f9' name='plan'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_preparation_init' mangled-name='trifid_preparation_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_preparation_init'>
      <parameter type-id='e1e6fdd3' name='preparation'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_spectrum_plan_prepare' mangled-name='trifid_spectrum_plan_prepare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_plan_prepare'>
      <parameter type-id='0bcad0f9' name='plan'/>
      <parameter type-id='59b12d23' name='least'/>
      <parameter type-id='59b12d23' name='greatest'/>
      <parameter type-id='e1e6fdd3' name='preparation'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_spectrum_plan_group' mangled-name='trifid_spectrum_plan_group' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_plan_group'>
      <parameter type-id='07834f82' name='plan'/>
      <parameter type-id='59b12d23' name='conditions'/>
      <parameter type-id='b59d7dce' name='condition_count'/>
      <parameter type-id='7292109c' name='groups'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_spectrum_destroy' mangled-name='trifid_spectrum_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_destroy'>
      <parameter type-id='4c7ce999' name='spectrum'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_spectrum_point_count' mangled-name='trifid_spectrum_point_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_point_count'>
      <parameter type-id='79e28d4c' name='spectrum'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='trifid_spectrum_condition_count' mangled-name='trifid_spectrum_condition_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_condition_count'>
      <parameter type-id='79e28d4c' name='spectrum'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='trifid_spectrum_axis' mangled-name='trifid_spectrum_axis' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_axis'>
      <parameter type-id='79e28d4c' name='spectrum'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='trifid_spectrum_values' mangled-name='trifid_spectrum_values' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_values'>
      <parameter type-id='79e28d4c' name='spectrum'/>
      <parameter type-id='b59d7dce' name='condition'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='trifid_spectrum_derivative' mangled-name='trifid_spectrum_derivative' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_derivative'>
      <parameter type-id='79e28d4c' name='spectrum'/>
      <parameter type-id='b59d7dce' name='condition'/>
      <parameter type-id='b59d7dce' name='variable'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='trifid_spectrum_variable' mangled-name='trifid_spectrum_variable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_variable'>
      <parameter type-id='79e28d4c' name='spectrum'/>
      <parameter type-id='b59d7dce' name='variable'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='trifid_spectrum_axis_unit' mangled-name='trifid_spectrum_axis_unit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_axis_unit'>
      <parameter type-id='79e28d4c' name='spectrum'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='trifid_spectrum_unit' mangled-name='trifid_spectrum_unit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_unit'>
      <parameter type-id='79e28d4c' name='spectrum'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='trifid_spectrum_report' mangled-name='trifid_spectrum_report' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_report'>
      <parameter type-id='79e28d4c' name='spectrum'/>
      <return type-id='8136a657'/>
    </function-decl>
    <function-decl name='trifid_spectrum_quantiles' mangled-name='trifid_spectrum_quantiles' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_quantiles'>
      <parameter type-id='79e28d4c' name='spectrum'/>
      <parameter type-id='b59d7dce' name='condition'/>
      <parameter type-id='a6370261' name='edges'/>
      <parameter type-id='b59d7dce' name='edge_count'/>
      <parameter type-id='a6370261' name='shares'/>
      <parameter type-id='b59d7dce' name='share_count'/>
      <parameter type-id='7408d286' name='out'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_spectrum_write' mangled-name='trifid_spectrum_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_write'>
      <parameter type-id='79e28d4c' name='spectrum'/>
      <parameter type-id='80f4b756' name='format'/>
      <parameter type-id='d54e12cd' name='write'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_spectrum_save' mangled-name='trifid_spectrum_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_save'>
      <parameter type-id='79e28d4c' name='spectrum'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='80f4b756' name='format'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_spectrum_check_output' mangled-name='trifid_spectrum_check_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_check_output'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='80f4b756' name='format'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_spectrum_check_path' mangled-name='trifid_spectrum_check_path' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_check_path'>
      <parameter type-id='79e28d4c' name='spectrum'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_spectrum_serialize' mangled-name='trifid_spectrum_serialize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_serialize'>
      <parameter type-id='79e28d4c' name='spectrum'/>
      <parameter type-id='d54e12cd' name='write'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_spectrum_deserialize' mangled-name='trifid_spectrum_deserialize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_deserialize'>
      <parameter type-id='354f7eb9' name='bytes'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='1ba3e4c9' name='spectrum'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_spectrum_compare' mangled-name='trifid_spectrum_compare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_spectrum_compare'>
      <parameter type-id='13956559' name='devices'/>
      <parameter type-id='b59d7dce' name='device_count'/>
      <parameter type-id='e3f343fe' name='lines'/>
      <parameter type-id='00d951a7' name='options'/>
      <parameter type-id='59b12d23' name='conditions'/>
      <parameter type-id='b59d7dce' name='condition_count'/>
      <parameter type-id='579a30df' name='comparison'/>
      <parameter type-id='1ba3e4c9' name='reference'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_table_load' mangled-name='trifid_table_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_table_load'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='591698a6' name='table'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_table_load_block' mangled-name='trifid_table_load_block' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_table_load_block'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='80f4b756' name='block'/>
      <parameter type-id='591698a6' name='table'/>
      <parameter type-id='ed2ebaa6' name='error'/>
      <return type-id='53b0347b'/>
    </function-decl>
    <function-decl name='trifid_table_destroy' mangled-name='trifid_table_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_table_destroy'>
      <parameter type-id='546284a8' name='table'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='trifid_table_column' mangled-name='trifid_table_column' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='trifid_table_column'>
      <parameter type-id='23e3ec8b' name='table'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='6aa747db'/>
    </function-decl>
    <function-type size-in-bits='64' id='85ceea05'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='ca4f66ef'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
</abi-corpus>
