package dev.tutti.transport.verbs.ibv;

/** The constants of libibverbs that we use, without their prefix {@code IBV_}. A test compares them with the header. */
final class Constants {
    static final int PORT_ACTIVE = 4;
    static final int LINK_LAYER_ETHERNET = 2;
    static final int GID_TYPE_ROCE_V2 = 2;
    static final int ATOMIC_NONE = 0;
    static final int QPF_GRH_REQUIRED = 1;
    static final int EVENT_QP_LAST_WQE_REACHED = 16;

    static final int ACCESS_LOCAL_WRITE = 1;
    static final int ACCESS_REMOTE_WRITE = 2;
    static final int ACCESS_REMOTE_READ = 4;
    static final int ACCESS_REMOTE_ATOMIC = 8;

    static final int QPT_RC = 2;
    static final int QPT_UD = 4;
    static final int QPS_INIT = 1;
    static final int QPS_RTR = 2;
    static final int QPS_RTS = 3;
    static final int QPS_ERR = 6;

    static final int QP_STATE = 1;
    static final int QP_ACCESS_FLAGS = 8;
    static final int QP_PKEY_INDEX = 16;
    static final int QP_PORT = 32;
    static final int QP_QKEY = 64;
    static final int QP_AV = 128;
    static final int QP_PATH_MTU = 256;
    static final int QP_TIMEOUT = 512;
    static final int QP_RETRY_CNT = 1024;
    static final int QP_RNR_RETRY = 2048;
    static final int QP_RQ_PSN = 4096;
    static final int QP_MAX_QP_RD_ATOMIC = 8192;
    static final int QP_MIN_RNR_TIMER = 32768;
    static final int QP_SQ_PSN = 65536;
    static final int QP_MAX_DEST_RD_ATOMIC = 131072;
    static final int QP_DEST_QPN = 1048576;

    static final int WR_RDMA_WRITE = 0;
    static final int WR_RDMA_WRITE_WITH_IMM = 1;
    static final int WR_SEND = 2;
    static final int WR_SEND_WITH_IMM = 3;
    static final int WR_RDMA_READ = 4;
    static final int WR_ATOMIC_CMP_AND_SWP = 5;
    static final int WR_ATOMIC_FETCH_AND_ADD = 6;
    static final int SEND_INLINE = 8;

    static final int WC_SUCCESS = 0;
    static final int WC_RECV_RDMA_WITH_IMM = 129;

    private Constants() {}
}
