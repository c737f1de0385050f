! Spreads one bright pixel over 3 by 3, on the CPU.
program convolve
    use trifid
    implicit none
    real(c_float), target :: pixels(7, 5) = 0, smooth(7, 5), box(3, 3) = 1
    type(trifid_error) :: error
    type(c_ptr) :: cpu

    pixels(4, 3) = 9
    if (trifid_device_open(trifid_c('cpu'), cpu, error) /= TRIFID_OK) error stop trifid_text(error%message)
    if (trifid_convolve(cpu, trifid_view_of(pixels), trifid_view_of(box), out=trifid_view_of(smooth), error=error) &
        /= TRIFID_OK) error stop trifid_text(error%message)
    print '(f5.3, 1x, f5.3)', smooth(3, 2), smooth(2, 2) ! 1.000 0.000
    call trifid_device_destroy(cpu)
end program
