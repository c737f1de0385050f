! The absorption coefficient of the line list that is named on the command line.
program spectrum
    use trifid
    implicit none
    character(4096) :: path
    type(trifid_error) :: error
    type(trifid_spectrum_options) :: grid
    type(trifid_conditions) :: gas(1)
    type(c_ptr) :: lines, k
    real(c_double), pointer :: axis(:), values(:, :)

    call get_command_argument(1, path)
    call trifid_spectrum_options_init(grid, c_sizeof(grid))
    grid%wavenumber_min_cm1 = 2000
    grid%wavenumber_max_cm1 = 2300
    grid%step_cm1 = 0.01d0
    call trifid_conditions_init(gas(1), c_sizeof(gas(1)))
    gas%temperature_k = 1500
    gas%mole_fraction = 0.01d0

    call check(trifid_lines_load_files([path], lines=lines, error=error))
    call check(trifid_spectrum_compute(c_null_ptr, lines, grid, gas, 1_c_size_t, k, error))
    axis => trifid_axis_of(k)
    values => trifid_values_of(k)
    print '("k(", f7.2, " cm-1) = ", f6.4, " cm-1")', axis(20317), values(20317, 1)
    call trifid_spectrum_destroy(k)
    call trifid_lines_destroy(lines)
contains
    subroutine check(status)
        use, intrinsic :: iso_fortran_env, only: error_unit
        integer(c_int), intent(in) :: status
        if (status == TRIFID_OK) return
        write (error_unit, '(a)') trifid_text(error%message)
        stop 1, quiet = .true.
    end subroutine
end program
